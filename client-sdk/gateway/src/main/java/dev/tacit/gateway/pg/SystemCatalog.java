package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.UnpackedLibraries;
import dev.tacit.sql.secret.FunctionRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Answers what tools ask of PostgreSQL's catalog, on a throwaway DuckDB that holds the names of
 * tables and columns and can reach no file. Such a query never leaves the gateway.
 */
final class SystemCatalog {
  private static final int MOST_ROWS = 100_000;
  private static final int SECONDS = 10;
  private static final int FIRST_OID = 16_384;
  private static final String DEFINITIONS = definitions();
  private static final Set<String> RELATIONS =
      Pattern.compile("CREATE (?:TABLE|VIEW) (pg_\\w+)")
          .matcher(DEFINITIONS)
          .results()
          .map(match -> match.group(1))
          .collect(Collectors.toSet());

  private SystemCatalog() {}

  static boolean covers(PgSql sql) {
    boolean reads = sql.tokens.stream().anyMatch(token -> token.is("FROM"));
    if (!sql.tokens.get(0).is("SELECT", "WITH")) {
      return false;
    }
    return IntStream.range(0, sql.tokens.size()).anyMatch(i -> namesCatalog(sql, i))
        || sql.tokens.stream()
            .anyMatch(
                token ->
                    token.is("information_schema")
                        || RELATIONS.contains(token.text().toLowerCase(Locale.ROOT))
                        || (!reads
                            && token.is(
                                "current_schema",
                                "current_database",
                                "current_catalog",
                                "current_user")))
        || (!reads
            && IntStream.range(1, sql.tokens.size()).anyMatch(i -> sql.matches(i, "version", "(")));
  }

  /** The schema also holds the functions and types that a query of tables may use. */
  private static boolean namesCatalog(PgSql sql, int token) {
    if (!sql.matches(token, "pg_catalog", ".", "")) {
      return false;
    }
    String name = sql.tokens.get(token + 2).text().toUpperCase(Locale.ROOT);
    boolean type = token > 0 && sql.tokens.get(token - 1).is(":", "AS") && !name.startsWith("REG");
    return !type && !FunctionRegistry.names().contains(name);
  }

  static Outcome query(
      PgSql sql, List<@Nullable Object> arguments, List<TableInfo> tables, String user) {
    if (sql.tokens.stream().anyMatch(token -> token.is("/"))) {
      // DuckDB would divide in floating point.
      throw PgException.unsupported(
          "A query of the catalog cannot divide. Do that in a query of its own.");
    }
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "enable_external_access", "false",
            "autoinstall_known_extensions", "false",
            "autoload_known_extensions", "false",
            "temp_directory", "",
            "memory_limit", "128MB",
            "threads", "1",
            "lock_configuration", "true"));
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:", settings)) {
      UnpackedLibraries.unlink();
      fill(database, tables, user);
      try (PreparedStatement query = database.prepareStatement(CatalogDialect.respell(sql.text))) {
        query.setQueryTimeout(SECONDS);
        for (int i = 0; i < arguments.size(); i++) {
          query.setObject(i + 1, arguments.get(i));
        }
        try (ResultSet rows = query.executeQuery()) {
          return read(rows);
        }
      }
    } catch (SQLException e) {
      // Its message quotes the query.
      throw PgException.unsupported(
          "The gateway has only a part of PostgreSQL's catalog, and cannot join it to tables. Ask"
              + " information_schema.tables or information_schema.columns.");
    }
  }

  private static void fill(Connection database, List<TableInfo> tables, String user)
      throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(DEFINITIONS);
    }
    insert(database, "tacit_session", List.of(List.of(user)));
    List<List<Object>> relations = new ArrayList<>();
    List<List<Object>> columns = new ArrayList<>();
    Set<Long> taken = new HashSet<>();
    for (TableInfo table : tables.stream().sorted(Comparator.comparing(TableInfo::name)).toList()) {
      long oid = oid(table.name());
      while (!taken.add(oid)) {
        oid++;
      }
      relations.add(
          List.of(oid, table.name(), table.view(), table.encryption() != null, table.rows()));
      for (int i = 0; i < table.columns().size(); i++) {
        Column column = table.columns().get(i);
        DataType type = column.type();
        columns.add(
            List.of(
                oid,
                i + 1,
                column.name(),
                PgType.of(type).oid,
                PgType.modifier(type),
                column.nullable()));
      }
    }
    insert(database, "tacit_tables", relations);
    insert(database, "tacit_columns", columns);
  }

  /**
   * It follows from the name, so that it holds from one query to the next, whatever is made or
   * dropped in between.
   */
  private static long oid(String name) {
    return (long) FIRST_OID + (Hashing.sha256().hashString(name, UTF_8).asInt() >>> 2);
  }

  private static void insert(Connection database, String table, List<List<Object>> rows)
      throws SQLException {
    if (rows.isEmpty()) {
      return;
    }
    String marks = String.join(",", Collections.nCopies(rows.get(0).size(), "?"));
    try (PreparedStatement insert =
        database.prepareStatement("INSERT INTO " + table + " VALUES (" + marks + ")")) {
      for (List<Object> row : rows) {
        for (int i = 0; i < row.size(); i++) {
          insert.setObject(i + 1, row.get(i));
        }
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  private static Outcome read(ResultSet answer) throws SQLException {
    ResultSetMetaData columns = answer.getMetaData();
    List<Replies.Field> fields = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      String type = columns.getColumnTypeName(i);
      fields.add(
          new Replies.Field(
              columns.getColumnLabel(i).replaceFirst("^tacit_(\\w+)\\(\\)$", "$1"),
              type.equals("BOOLEAN")
                  ? PgType.BOOL
                  : type.matches("(TINY|SMALL|BIG)INT|U?INTEGER") ? PgType.INT8 : PgType.TEXT));
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (answer.next()) {
      if (rows.size() == MOST_ROWS) {
        throw new PgException("54000", "The answer is over " + MOST_ROWS + " rows. Narrow it.");
      }
      List<@Nullable Object> row = new ArrayList<>();
      for (int i = 1; i <= fields.size(); i++) {
        Object value =
            switch (fields.get(i - 1).type()) {
              case BOOL -> answer.getBoolean(i);
              case INT8 -> answer.getLong(i);
              default -> answer.getString(i);
            };
        row.add(answer.wasNull() ? null : value);
      }
      rows.add(row);
    }
    return new Outcome(Outcome.QUERY, fields, rows);
  }

  private static String definitions() {
    try {
      return Resources.toString(Resources.getResource(SystemCatalog.class, "catalog.sql"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
