package dev.tacit.distribution.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tacit.distribution.Datasets;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.Expected;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Suite;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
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
    TacitClient owner = live.connect(live.token("owner", AccessRole.WRITER));
    for (String table : real.tables()) {
      long rows = live.client.loadPublic(table, real.file(table), real.options(table)).rows();
      owner.loadEncrypted(table, real.file(table), real.options(table));
      real.load(table, reference);
      assertThat(reference.query("SELECT COUNT(*) FROM " + table)).containsExactly(List.of(rows));
      queries.addAll(real.queries(table));
    }
    assertThat(queries).hasSize(28);
    return queries.stream()
        .flatMap(
            sql ->
                Stream.of(
                    DynamicTest.dynamicTest(
                        "public: " + sql,
                        () -> Answers.check(reference, sql, live.client.query(sql))),
                    DynamicTest.dynamicTest(
                        "encrypted: " + sql,
                        () -> Answers.check(reference, sql, owner.query(sql)))))
        .onClose(owner::close);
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
                      assertThat(query.matches(live.client.query(query.sql()).rows())).isTrue();
                    }));
  }
}
