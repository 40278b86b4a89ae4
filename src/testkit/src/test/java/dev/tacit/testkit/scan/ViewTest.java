package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomQuery;
import dev.tacit.testkit.RandomTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Materialized views on interpreted encrypted tables: which queries read them, and that they stay
 * exact.
 */
class ViewTest {

  private static final Map<String, String> VIEWS =
      Map.of(
          "joined",
              "SELECT f.*, d.tag AS parent, (SELECT SUM(g.tens) FROM f g WHERE g.small = d.small)"
                  + " AS total FROM f, d WHERE d.small = f.small",
          "rolled",
              "SELECT sold, tag, COUNT(*) AS n, COUNT(huge) AS known, SUM(huge) AS total, MAX(wide)"
                  + " AS top FROM f GROUP BY 1, 2");

  @TempDir Path directory;
  private final InterpretedStore store = new InterpretedStore();
  private final Random random = new Random(Long.getLong("tacit.seed", 6));
  @AutoClose private final PlainDatabase reference = Answers.reference();
  private RandomTable facts;

  @BeforeEach
  void load() throws IOException, SQLException {
    facts = new RandomTable("f", 40, random);
    for (RandomTable table : List.of(facts, new RandomTable("d", 6, random))) {
      table.copyTo(reference);
      store.load(table.name, table.write(directory), RandomTable.TYPED, LoadMode.CREATE, Map.of());
    }
    VIEWS.forEach((name, sql) -> store.change("CREATE MATERIALIZED VIEW " + name + " AS " + sql));
  }

  private void check(String sql, String... tables) throws SQLException {
    Answers.check(reference, sql, store.query(sql));
    assertThat(store.scans).as(sql).extracting(ScanRequest::table).containsOnly(tables);
  }

  private void checkBoth() throws SQLException {
    String condition = new RandomQuery(random, random, facts, 2, RandomQuery.PLAIN).condition(1);
    check(
        "SELECT p.tag, COUNT(*), SUM(f.price), MAX((SELECT SUM(tens) FROM f x WHERE p.small ="
            + " x.small)) FROM d p JOIN f ON f.small = p.small WHERE "
            + condition
            + " GROUP BY 1 ORDER BY 1",
        "joined");
    check(
        "SELECT tag, COUNT(*), SUM(huge), MAX(wide), MIN(sold) FROM f WHERE sold < '1970-01-"
            + (10 + random.nextInt(9))
            + "' GROUP BY 1 ORDER BY 1",
        "rolled");
  }

  @Test
  void viewsAnswerUnchangedQueriesThroughEveryKindOfChange() throws IOException, SQLException {
    checkBoth();
    for (int i = 0; i < 6; i++) {
      String sql = new RandomQuery(random, facts, 4, RandomQuery.ENCRYPTED).change();
      assertThat(store.change(sql)).isEqualTo(reference.update(sql));
      checkBoth();
    }
    RandomTable more = new RandomTable("more", 35, random);
    more.copyTo(reference);
    reference.execute("INSERT INTO f FROM more; DELETE FROM d WHERE small = 1");
    store.load("f", more.write(directory), RandomTable.TYPED, LoadMode.APPEND, Map.of());
    store.change("DELETE FROM d WHERE small = 1");
    store.change("VACUUM d");
    checkBoth();
    store.load("f", more.write(directory), RandomTable.TYPED, LoadMode.REPLACE, Map.of());
    reference.execute("CREATE OR REPLACE TABLE f AS FROM more");
    checkBoth();
    assertThat(store.manifest("rolled").shape().rows() % InterpretedStore.RING.slots()).isZero();
  }

  @Test
  void whatNoScanCanDoOnAViewFetchesThatViewsRows() throws SQLException {
    String sql =
        "SELECT SUM(f.price) FROM d p JOIN f ON f.small = p.small WHERE p.tag > 'a' AND f.wide <"
            + " 0.2 * f.price * (SELECT SUM(tens) FROM f x WHERE p.small = x.small)";
    QueryResult answer = store.query(sql);
    Answers.check(reference, sql, answer);
    assertThat(answer.stats().paths()).hasSize(1).doesNotContain("read");
  }

  @Test
  void aViewMayHoldGroupingSetsAndJoinedTexts() {
    store.change("CREATE TABLE v (k VARCHAR, s VARCHAR)");
    store.change("INSERT INTO v VALUES ('a', 'x'), ('a', 'y'), ('b', 'z')");
    store.change(
        "CREATE MATERIALIZED VIEW totals AS SELECT k, COUNT(*) AS n FROM v GROUP BY ROLLUP (k)");
    store.change(
        "CREATE MATERIALIZED VIEW texts AS SELECT k, STRING_AGG(s, k ORDER BY s) AS s FROM v GROUP"
            + " BY k");
    assertThat(Answers.rows(store.query("SELECT n FROM totals ORDER BY k")))
        .hasToString("[[2], [1], [3]]");
    assertThat(Answers.rows(store.query("SELECT s FROM texts ORDER BY k")))
        .hasToString("[[xay], [z]]");
  }

  @Test
  void aViewIsOfferedOnlyWhereItHelps() {
    store.change("CREATE TABLE v (id BIGINT, z TIMESTAMPTZ)");
    store.change(
        "INSERT INTO v VALUES (1, '2024-03-09 17:00:00.5Z'), (99999, '2023-11-02 12:00Z')");
    Function<String, QueryResult> query =
        sql -> SessionZone.within(ZoneId.of("America/New_York"), () -> store.query(sql));
    assertThatThrownBy(() -> query.apply("SELECT MAX(z + INTERVAL '1 day'), SUM(id + id) FROM v"))
        .hasMessageContaining("PUBLIC()")
        .hasMessageNotContaining("Run: ");
    assertThatThrownBy(() -> query.apply("SELECT SUM(LN(id + id)) FROM v"))
        .hasMessageNotContaining("Run: ");
    String shown = "SELECT MAX(z + PUBLIC(INTERVAL '1 day')) FROM v";
    store.change(catchThrowable(() -> query.apply(shown)).getMessage().split("Run: ", 2)[1]);
    assertThat(query.apply(shown).rows().get(0).get(0))
        .hasToString("2024-03-10T12:00:00.500-04:00");
  }

  @Test
  void aViewThatLacksARowOrAValueIsNotRead() throws SQLException {
    check("SELECT COUNT(*) FROM f WHERE paid", "f");
    check("SELECT SUM(tens) FROM f", "f");
    check("SELECT COUNT(DISTINCT tag) FROM f WHERE small > 0", "f");
    check("SELECT COUNT(*) FROM f JOIN d ON f.paid = d.paid", "f", "d");
    check("SELECT SUM(d.tens) FROM f JOIN d ON f.small = d.small", "f", "d");
    check("SELECT COUNT(*) FROM f WHERE small IN (SELECT small FROM d)", "f", "d");
    check("SELECT MEDIAN(small) FROM f", "f");
    store.change(
        "CREATE MATERIALIZED VIEW nothing AS SELECT COUNT(*) AS n FROM d WHERE d.small <> d.small");
    assertThat(Answers.rows(store.query("SELECT MAX(1), COUNT(*) FROM d WHERE d.small <> d.small")))
        .hasToString("[[null, 0]]");
  }

  @Test
  void aViewThatIsBehindGoesUnusedUntilItIsRefreshed() throws SQLException {
    AtomicInteger commits = new AtomicInteger();
    store.onRequest =
        request -> {
          if (request.startsWith("commit") && commits.incrementAndGet() > 1) {
            throw new TacitException(ErrorCode.UNAVAILABLE, "The connection is lost.");
          }
        };
    assertThat(store.change("DELETE FROM f WHERE paid IS NOT TRUE"))
        .isEqualTo(reference.update("DELETE FROM f WHERE paid IS NOT TRUE"))
        .isPositive();
    store.onRequest = request -> {};
    check("SELECT COUNT(*) FROM f", "f");
    assertThat(Answers.rows(store.query("SELECT SUM(n) FROM rolled")))
        .hasToString(reference.query("SELECT COUNT(*) FROM f").toString());
    store.change("REFRESH MATERIALIZED VIEW rolled");
    check("SELECT COUNT(*) FROM f", "rolled");
  }

  @Test
  void aChangeThatFailsOnAValueBuildsItsViewsAllTheSame() {
    List<Integer> requests = new ArrayList<>();
    for (int divisor : List.of(1, 0)) {
      List<String> seen = new ArrayList<>();
      store.onRequest = seen::add;
      assertThat(
              catchThrowable(
                      () ->
                          store.change(
                              "DELETE FROM d WHERE (CASE WHEN paid THEN 1 ELSE 2 END) / ? > 9",
                              divisor))
                  != null)
          .isEqualTo(divisor == 0);
      requests.add(seen.size());
    }
    assertThat(requests.get(0)).isEqualTo(requests.get(1));
    assertThat(store.snapshot(new Activity()))
        .matches(
            snapshot ->
                snapshot.tables().stream()
                    .allMatch(
                        view ->
                            store.vault.isCurrent(view, snapshot, store.vault, new Activity())));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CREATE MATERIALIZED VIEW v AS SELECT small FROM f WHERE tag = 'hush' | write PUBLIC(...)
          CREATE MATERIALIZED VIEW v AS SELECT AVG(small) FROM f               | Store the SUM and the COUNT
          CREATE MATERIALIZED VIEW v AS SELECT f.tag, d.tag FROM f, d          | Name them with AS
          CREATE MATERIALIZED VIEW v AS SELECT n FROM rolled                   | no other view
          CREATE MATERIALIZED VIEW v AS SELECT nothing FROM f                  | column 38
          CREATE MATERIALIZED VIEW rolled AS SELECT small FROM f               | Drop it first
          CREATE MATERIALIZED VIEW v AS SELECT tens / small AS q FROM f        | nothing that can fail
          DELETE FROM rolled WHERE n = 1                                       | Change f.
          REFRESH MATERIALIZED VIEW f                                          | Name a view
          DROP MATERIALIZED VIEW f                                             | Use DROP TABLE
          """)
  void aWrongStatementIsRefusedAndChangesNothing(String sql, String remedy) {
    Snapshot before = store.snapshot(new Activity());
    assertThatThrownBy(() -> store.change(sql))
        .hasMessageContaining(remedy)
        .hasMessageNotContaining("hush");
    assertThat(store.snapshot(new Activity())).isEqualTo(before);
  }
}
