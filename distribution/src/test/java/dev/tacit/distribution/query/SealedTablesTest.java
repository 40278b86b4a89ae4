package dev.tacit.distribution.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.TableLayout;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which path serves an encrypted table as its planes come and go, against DuckDB. */
class SealedTablesTest {
  @TempDir static Path directory;
  @AutoClose private static LiveService live;
  @AutoClose private static PlainDatabase reference;

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory);
    reference = Answers.reference();
  }

  private static void load(String table, String query, LoadOptions options) throws SQLException {
    live.client.loadEncrypted(
        table, Answers.table(reference, directory, table, query), options.mode(LoadMode.REPLACE));
  }

  private static void change(String sql) throws SQLException {
    live.client.execute(sql);
    reference.execute(sql);
  }

  private static void check(String path, String sql) throws SQLException {
    check(live.client, path, sql);
  }

  private static void check(TacitClient client, String path, String sql) throws SQLException {
    QueryResult answer = client.query(sql);
    assertThat(Answers.check(reference, sql, answer)).isNotEmpty();
    assertThat(answer.stats().paths()).as(sql).containsOnly(path);
  }

  @Test
  void aQueryPastTheReadLimitIsRefusedBeforeItRunsAndBothRemediesWork() throws Exception {
    load(
        "wide",
        "SELECT repeat('x', 300) || i % 3 AS k, i % 100 AS v FROM range(5000) r(i)",
        Loads.NO_PLANES.depth(3));
    String sql = "SELECT k, SUM(v) FROM wide GROUP BY k ORDER BY k";
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri()).withMaxRead(1)) {
      TacitException refusal = catchThrowableOfType(TacitException.class, () -> client.query(sql));
      assertThat(refusal)
          .hasMessageContainingAll("2 MB, and the limit is 1 MB", "withMaxRead(2)", "Run: ");
      assertThat(wire.drain())
          .extracting(WireRecorder.Exchange::line)
          .noneMatch(line -> line.matches(".*/(queries|columns|keys|uploads).*"));

      check(client.withMaxRead(2), "read", sql);
      // It names one missing role at a time.
      client.execute(statementOf(refusal));
      client.execute(
          statementOf(catchThrowableOfType(TacitException.class, () -> client.query(sql))));
      check(client, "scan", sql);
    }
  }

  @Test
  void rolesAddPlanesToATableThatHasNoneAndDropThemAgain() throws Exception {
    load(
        "bare",
        "SELECT i AS id, 'c' || i % 3 AS city, i % 50 AS v FROM range(300) r(i)",
        Loads.NO_PLANES.depth(3));
    change("DELETE FROM bare WHERE id < 20");
    String sql = "SELECT COUNT(*), SUM(v) FROM bare WHERE city = 'c1'";
    check("read", sql);
    List<Long> bare = sizes("bare");

    live.client.execute("ALTER TABLE bare ALTER city SET ROLES (FILTER)");
    live.client.execute("ALTER TABLE bare ALTER v SET ROLES (SUM)");
    check("scan", sql);
    check("lookup", "SELECT * FROM bare WHERE id IN (19, 20)");

    live.client.execute("ALTER TABLE bare ALTER city SET ROLES ()");
    check("read", sql);
    check("scan", "SELECT SUM(v) FROM bare");
    live.client.execute("ALTER TABLE bare ALTER v SET ROLES ()");
    check("read", "SELECT SUM(v) FROM bare");
    assertThat(sizes("bare")).isEqualTo(bare);
  }

  @Test
  void tablesOfOtherParametersAreLookedUp() throws Exception {
    for (LoadOptions options :
        List.of(
            Loads.NO_PLANES.security(192).depth(2), LoadOptions.DEFAULT.layout(TableLayout.WORD))) {
      load("other", "SELECT i AS id FROM range(300) r(i)", options);
      check("lookup", "SELECT id FROM other WHERE id = 299");
    }
  }

  @Test
  void aTimeWithSecondsLeavesAMonthlyReportToTheServer() throws Exception {
    load(
        "visits",
        "SELECT TIMESTAMP '2024-01-01' + INTERVAL (i) DAY AS seen, i % 4 AS n FROM range(500) r(i)",
        LoadOptions.DEFAULT);
    String sql = "SELECT DATE_TRUNC('month', seen)::DATE, SUM(n) FROM visits GROUP BY 1 ORDER BY 1";
    check("scan", sql);
    change("INSERT INTO visits VALUES (TIMESTAMP '2024-03-31 23:59:59', 3)");
    check("scan", sql);
    check("lookup", "SELECT n FROM visits WHERE seen = TIMESTAMP '2024-03-31 23:59:59'");
  }

  @Test
  void aViewKeepsItsWidthsWhenAGroupVanishes() throws Exception {
    load(
        "pay",
        "FROM (VALUES ('a', 1), ('b', 2), (repeat('x', 9000), 900), (NULL, NULL)) v(team, n)",
        Loads.NO_PLANES.depth(1));
    live.client.execute(
        "CREATE MATERIALIZED VIEW totals AS SELECT team, SUM(n) AS total FROM pay GROUP BY 1");
    Manifest before = live.manifest("totals");
    List<Long> sizes = sizes("totals");
    live.client.execute("DELETE FROM pay WHERE n IS NULL OR n > 1");

    assertThat(live.manifest("totals").shape().sources()).isNotEqualTo(before.shape().sources());
    assertThat(live.manifest("totals").shape().columns()).isEqualTo(before.shape().columns());
    assertThat(sizes("totals")).isEqualTo(sizes);
    assertThat(Answers.rows(live.client.query("SELECT * FROM totals"))).hasToString("[[a, 1]]");
  }

  private static String statementOf(TacitException refusal) {
    return refusal.getMessage().split("Run: ", 2)[1];
  }

  private static List<Long> sizes(String table) {
    return live.manifest(table).blobs().stream()
        .map(id -> live.blob(id).toFile().length())
        .toList();
  }
}
