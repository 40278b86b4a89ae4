package dev.tacit.distribution.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tacit.distribution.Datasets;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Values;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Real files and reported faults, from a folder beside the repository. Skipped without it. */
class SharedDataTest {
  private static final Path SHARED =
      Path.of(System.getProperty("tacit.root")).resolveSibling("shared");
  private static final JsonMapper JSON = JsonMapper.builder().build();

  /** The cases that use SQL which Tacit lacks, and so must be refused. */
  private static final Set<String> MISSING_SQL =
      Set.of("cast-to-short-text", "keyword-column-names", "months-before-now");

  /** No scan compares columns of two tables inside an aggregate. */
  private static final Set<String> PUBLIC_ONLY = Set.of("left-join-null-compared");

  @TempDir static Path directory;
  private static LiveService live;
  private static PlainDatabase reference;

  @BeforeAll
  static void start() throws IOException, SQLException {
    assumeTrue(Files.isDirectory(SHARED.resolve("real")));
    live = new LiveService(directory);
    reference = new PlainDatabase();
  }

  @AfterAll
  static void stop() throws SQLException {
    if (live != null) {
      live.close();
      reference.close();
    }
  }

  @TestFactory
  Stream<DynamicTest> realQueriesAnswerAsDuckDbDoes() throws IOException, SQLException {
    List<String> queries = new ArrayList<>();
    Datasets real = new Datasets(SHARED.resolve("real"));
    for (String table : real.tables()) {
      long rows = live.client.loadPublic(table, real.file(table), real.options(table)).rows();
      real.load(table, reference);
      assertThat(reference.query("SELECT COUNT(*) FROM " + table)).containsExactly(List.of(rows));
      queries.addAll(real.queries(table));
    }
    assertThat(queries).hasSize(28);
    return queries.stream()
        .map(
            sql ->
                DynamicTest.dynamicTest(
                    sql,
                    () -> {
                      List<List<Object>> expected = reference.query(sql);
                      QueryResult answer = live.client.query(sql);
                      assertThat(PlainDatabase.matches(expected, answer))
                          .as("%s%nexpected %s%nactual %s", sql, expected, Answers.rows(answer))
                          .isTrue();
                    }));
  }

  @TestFactory
  Stream<DynamicTest> reportedFaultsDoNotRecur() throws IOException {
    LoadOptions replace = LoadOptions.DEFAULT.mode(LoadMode.REPLACE);
    List<String> names;
    try (Stream<Path> folders = Files.list(SHARED.resolve("cases"))) {
      names =
          folders
              .filter(Files::isDirectory)
              .map(folder -> folder.getFileName().toString())
              .sorted()
              .toList();
    }
    assertThat(names).hasSizeGreaterThan(MISSING_SQL.size());
    return names.stream()
        .map(
            name ->
                DynamicTest.dynamicTest(
                    name,
                    () -> {
                      boolean lacking = MISSING_SQL.contains(name);
                      checkCase(
                          name,
                          lacking,
                          (table, file) -> live.client.loadPublic(table, file, replace));
                      checkCase(
                          name,
                          lacking || PUBLIC_ONLY.contains(name),
                          (table, file) -> live.client.loadEncrypted(table, file, replace));
                    }));
  }

  private static void checkCase(String name, boolean refused, BiConsumer<String, Path> load)
      throws IOException {
    Path folder = SHARED.resolve("cases").resolve(name);
    try (Stream<Path> files = Files.list(folder)) {
      files
          .filter(file -> file.toString().endsWith(".csv"))
          .forEach(file -> load.accept(file.getFileName().toString().replace(".csv", ""), file));
    }
    JsonNode expected = JSON.readTree(folder.resolve("expected.json"));
    JsonNode rows = expected.has("rows") ? expected.get("rows") : expected;
    String sql = Files.readString(folder.resolve("query.sql"));
    if (refused) {
      assertThatThrownBy(() -> live.client.query(sql))
          .isInstanceOfSatisfying(
              TacitException.class,
              refusal ->
                  assertThat(refusal.code()).isIn(ErrorCode.UNSUPPORTED, ErrorCode.SYNTAX_ERROR));
      return;
    }
    List<Row> answer = live.client.query(sql).rows();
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
