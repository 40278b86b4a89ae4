package dev.tacit.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the public files kept beside the repository, when they are there. */
class SharedFilesTest extends FileFixture {
  private static Path shared(String name) {
    Path path = Path.of(System.getProperty("tacit.root")).resolveSibling("shared").resolve(name);
    assumeTrue(Files.isDirectory(path));
    return path;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "airports",
        "flights_airport",
        "hospitals",
        "ibrd_loans",
        "readmissions",
        "weather",
        "world_cities"
      })
  void realFilesGetTheirTypesAndDuckDbsValues(String table) throws SQLException {
    Path data = shared("real/data");
    Path csv = data.resolve(table + ".csv");
    TableFile file =
        switch (table) {
          case "airports", "weather" -> open(csv, "--null", "NA");
          case "readmissions" -> open(csv, "--date-format", "%m/%d/%Y");
          default -> open(csv);
        };
    Path parquet = folder.resolve("t.parquet");
    ParquetWriter.write(file, parquet);

    try (Connection db = DuckDb.open();
        Statement sql = db.createStatement()) {
      sql.execute("SET TimeZone = 'UTC'");
      sql.execute(
          "CREATE TABLE spec AS SELECT content::JSON -> '%s' AS j FROM read_text(%s)"
              .formatted(table, DuckDb.literal(data.resolve("schema.json").toString())));
      String columns = one(sql, "SELECT j -> 'columns' FROM spec").replace(" WITH TIME ZONE", "TZ");
      assertThat(
              file.columns().stream()
                  .map(c -> '"' + c.name() + "\":\"" + c.type() + '"')
                  .collect(Collectors.joining(",", "{", "}")))
          .isEqualTo(columns);

      String options =
          one(
              sql,
              """
              SELECT concat('nullstr = ', replace(j ->> 'nullstr', '"', ''''),
                ', dateformat = ''' || (j ->> 'dateformat') || '''',
                ', timestampformat = ''' || (j ->> 'timestampformat') || '''') FROM spec
              """);
      String reference =
          "FROM read_csv(%s, header = true, columns = %s, %s)"
              .formatted(
                  DuckDb.literal(csv.toString()),
                  columns.replace("'", "''").replace('"', '\''),
                  options);
      String ours = "FROM " + DuckDb.literal(parquet.toString());
      assertThat(one(sql, "SELECT count(*) " + reference)).isEqualTo(Long.toString(file.rows()));
      assertThat(one(sql, "SELECT count(*) FROM (" + reference + " EXCEPT ALL " + ours + ")"))
          .isEqualTo("0");
    }
  }

  private static String one(Statement sql, String query) throws SQLException {
    try (ResultSet result = sql.executeQuery(query)) {
      assertThat(result.next()).isTrue();
      return result.getString(1);
    }
  }

  @Test
  void everyCaseLoadsWithNoFlags() throws IOException {
    try (Stream<Path> paths = Files.walk(shared("cases").toRealPath())) {
      List<Path> files = paths.filter(path -> path.toString().endsWith(".csv")).toList();
      assertThat(files).isNotEmpty();
      for (Path file : files) {
        assertThat(rows(open(file))).as("%s", file).hasSize(Files.readAllLines(file).size() - 1);
      }
    }
  }
}
