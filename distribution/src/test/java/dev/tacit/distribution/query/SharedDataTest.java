package dev.tacit.distribution.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tacit.distribution.Datasets;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.Expected;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Suite;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Real files and reported faults, from a folder beside the repository. Skipped without it. */
class SharedDataTest {
  private static final Path SHARED =
      Path.of(System.getProperty("tacit.root")).resolveSibling("shared");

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
  Stream<DynamicTest> reportedFaultsDoNotRecur() throws IOException, SQLException {
    LoadOptions replace = LoadOptions.DEFAULT.mode(LoadMode.REPLACE);
    List<Suite> cases = Suite.in(SHARED.resolve("cases"), Assertions::fail);
    assertThat(cases).isNotEmpty();
    return cases.stream()
        .map(
            one ->
                DynamicTest.dynamicTest(
                    one.name(),
                    () -> {
                      Expected query = one.queries().get(0);
                      one.tables()
                          .forEach((table, file) -> live.client.loadPublic(table, file, replace));
                      assertThat(query.matches(live.client.query(query.sql()).rows())).isTrue();
                      one.tables()
                          .forEach(
                              (table, file) -> live.client.loadEncrypted(table, file, replace));
                      if (PUBLIC_ONLY.contains(one.name())) {
                        assertThatThrownBy(() -> live.client.query(query.sql()))
                            .hasFieldOrPropertyWithValue("code", ErrorCode.UNSUPPORTED);
                      } else {
                        assertThat(query.matches(live.client.query(query.sql()).rows())).isTrue();
                      }
                    }));
  }
}
