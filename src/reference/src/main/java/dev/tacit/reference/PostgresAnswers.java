package dev.tacit.reference;

import dev.tacit.sql.algebra.SqlWriter;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Has a PostgreSQL answer some queries, on temporary copies of their tables. */
public final class PostgresAnswers {
  private static final String AS_JSON =
      "SELECT coalesce(json_agg((SELECT json_agg(value) FROM json_each(row_to_json(q)))), '[]')"
          + " FROM (%s) q";

  private PostgresAnswers() {}

  public static List<Expected> of(String url, Map<String, Path> tables, List<String> queries)
      throws IOException, SQLException {
    try (Connection postgres = DriverManager.getConnection(url);
        Statement statement = postgres.createStatement();
        PlainDatabase files = new PlainDatabase()) {
      statement.execute("SET TIME ZONE 'UTC'");
      for (Map.Entry<String, Path> table : tables.entrySet()) {
        copy(SqlWriter.name(table.getKey()), table.getValue(), files, statement);
      }
      List<Expected> answers = new ArrayList<>();
      for (String sql : queries.stream().filter(line -> !line.isBlank()).toList()) {
        try (ResultSet result =
            statement.executeQuery(AS_JSON.formatted(sql.replaceFirst(";\\s*$", "")))) {
          result.next();
          JsonNode rows = JsonMapper.shared().readTree(result.getString(1));
          answers.add(new Expected("q" + (answers.size() + 1), sql, rows, true, false));
        }
      }
      return answers;
    }
  }

  /** What follows the name in a CREATE TABLE for the rows of one of DuckDB's queries or tables. */
  public static String columns(String rows, PlainDatabase files) throws SQLException {
    return files.query("DESCRIBE " + rows).stream()
        .map(
            column ->
                SqlWriter.name(String.valueOf(column.get(0)))
                    + " "
                    + String.valueOf(column.get(1))
                        .replace("DOUBLE", "FLOAT8")
                        .replace("VARCHAR", "TEXT COLLATE \"C\""))
        .collect(Collectors.joining(", ", " (", ")"));
  }

  private static void copy(String table, Path file, PlainDatabase files, Statement postgres)
      throws IOException, SQLException {
    String rows = "FROM " + SqlWriter.quote(file.toString());
    postgres.execute("CREATE TEMPORARY TABLE " + table + columns(rows, files));
    Path csv = Files.createTempFile("tacit-reference", ".csv");
    try {
      files.execute("COPY (" + rows + ") TO " + SqlWriter.quote(csv.toString()));
      try (Reader text = Files.newBufferedReader(csv)) {
        postgres
            .getConnection()
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + table + " FROM STDIN CSV HEADER", text);
      }
    } finally {
      Files.delete(csv);
    }
  }
}
