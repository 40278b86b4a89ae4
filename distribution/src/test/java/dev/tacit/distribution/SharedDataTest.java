package dev.tacit.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tacit.planner.algebra.SqlWriter;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Real files and reported faults, from a folder beside the repository. Skipped without it. */
class SharedDataTest {
  private static final Path SHARED =
      Path.of(System.getProperty("tacit.root")).resolveSibling("shared");
  private static final JsonMapper JSON = JsonMapper.builder().build();

  @TempDir static Path directory;
  private static LiveService live;

  @BeforeAll
  static void start() throws IOException {
    assumeTrue(Files.isDirectory(SHARED.resolve("real")));
    live = new LiveService(directory);
  }

  @AfterAll
  static void stop() {
    if (live != null) {
      live.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          airports        | 3376  | NA |          | SELECT state, MIN(latitude), AVG(longitude) FROM airports WHERE state IN ('AK', 'HI', 'GU') OR iata = '0E0' GROUP BY 1 ORDER BY 1
          flights_airport | 5366  |    |          | SELECT origin, SUM("count") FROM flights_airport WHERE destination LIKE 'S%' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 9
          hospitals       | 5432  |    |          | SELECT "Emergency Services", COUNT(*), MIN("ZIP Code") FROM hospitals WHERE "Hospital overall rating" >= 4 GROUP BY 1 ORDER BY 1
          readmissions    | 18330 |    | %m/%d/%Y | SELECT "Condition", SUM("Number of Discharges"), MIN("Start Date") FROM readmissions WHERE "Excess Readmission Ratio" > 1.1 GROUP BY 1 ORDER BY 1
          ibrd_loans      | 7886  |    |          | SELECT "Region", SUM("Disbursed Amount") FROM ibrd_loans WHERE "Country Code" = 'NA' OR "Board Approval Date" < '1960-01-01' GROUP BY 1 ORDER BY 1
          weather         | 26115 | NA |          | SELECT origin, SUM(wind_speed), MAX(wind_gust) FROM weather WHERE "month" = 7 AND pressure IS NOT NULL GROUP BY 1 ORDER BY 1
          world_cities    | 34032 |    |          | SELECT country, COUNT(*) FROM world_cities WHERE name LIKE 'São %' OR name = 'Nan' GROUP BY 1 ORDER BY 1
          """)
  void realFilesLoadAndAnswerAsDuckDbDoes(
      String table, long rows, String nullText, String dateFormat, String sql) throws Exception {
    Path file = SHARED.resolve("real/data/" + table + ".csv");
    LoadOptions options =
        nullText == null ? LoadOptions.DEFAULT : LoadOptions.DEFAULT.nullText(nullText);
    assertThat(
            live.client
                .loadPublic(
                    table, file, dateFormat == null ? options : options.dateFormat(dateFormat))
                .rows())
        .isEqualTo(rows);

    JsonNode schema = JSON.readTree(SHARED.resolve("real/data/schema.json")).get(table);
    String columns =
        schema.get("columns").properties().stream()
            .map(c -> SqlWriter.quote(c.getKey()) + ": " + SqlWriter.quote(c.getValue().asString()))
            .collect(Collectors.joining(", "));
    String formats =
        Stream.of("dateformat", "timestampformat")
            .filter(schema::has)
            .map(name -> ", " + name + " = " + SqlWriter.quote(schema.get(name).asString()))
            .collect(Collectors.joining());
    try (PlainDatabase reference = new PlainDatabase()) {
      reference.execute(
          "CREATE TABLE %s AS FROM read_csv(%s, header = true, columns = {%s}, nullstr = %s%s)"
              .formatted(
                  table,
                  SqlWriter.quote(file.toString()),
                  columns,
                  schema.get("nullstr").toString().replace('"', '\''),
                  formats));
      List<List<Object>> expected = reference.query(sql);
      QueryResult answer = live.client.query(sql);
      assertThat(expected).isNotEmpty();
      assertThat(PlainDatabase.matches(expected, answer))
          .as("expected %s%nactual %s", expected, LiveService.rows(answer))
          .isTrue();
    }
  }

  /** The cases whose queries aggregate. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "all-null-group",
        "decimal-through-double",
        "deep-product",
        "group-by-encrypted-key",
        "leading-zero-codes",
        "more-rows-than-slots",
        "small-groups-vanish",
        "sum-wraps",
        "column-minus-itself"
      })
  void reportedFaultsDoNotRecur(String name) throws IOException {
    LoadOptions replace = LoadOptions.DEFAULT.mode(LoadMode.REPLACE);
    checkCase(name, (table, file) -> live.client.loadPublic(table, file, replace));
    checkCase(name, (table, file) -> live.client.loadEncrypted(table, file, replace));
  }

  private static void checkCase(String name, BiConsumer<String, Path> load) throws IOException {
    Path folder = SHARED.resolve("cases").resolve(name);
    try (Stream<Path> files = Files.list(folder)) {
      files
          .filter(file -> file.toString().endsWith(".csv"))
          .forEach(file -> load.accept(file.getFileName().toString().replace(".csv", ""), file));
    }
    JsonNode expected = JSON.readTree(folder.resolve("expected.json"));
    JsonNode rows = expected.has("rows") ? expected.get("rows") : expected;
    List<Row> answer = live.client.query(Files.readString(folder.resolve("query.sql"))).rows();
    assertThat(answer).hasSize(rows.size());
    for (int r = 0; r < rows.size(); r++) {
      for (int c = 0; c < rows.get(r).size(); c++) {
        Object value = answer.get(r).get(c);
        JsonNode wanted = rows.get(r).get(c);
        if (value instanceof Number) {
          assertThat(answer.get(r).get(c, BigDecimal.class))
              .isEqualByComparingTo(wanted.asString());
        } else {
          assertThat(value == null ? null : Values.text(value))
              .isEqualTo(wanted.isNull() ? null : wanted.asString());
        }
      }
    }
  }
}
