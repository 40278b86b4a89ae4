package dev.tacit.testkit.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomQuery;
import dev.tacit.testkit.RandomTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every path gives exact answers on a table whose log has added and deleted rows. */
class LogCorrectionsTest {
  private static final String ROWS =
      "SELECT i AS id, i * 7 % 23 AS n, CAST(i * 37 % 401 * 0.25 AS DECIMAL(8,2)) AS price, 'w' ||"
          + " (i % 9) AS word, i % 4 AS team, TIMESTAMP '2024-01-01' + INTERVAL (i * 5) HOUR AS"
          + " seen FROM range(150) r(i)";

  @TempDir Path directory;
  private final InterpretedStore store = new InterpretedStore();
  @AutoClose private final PlainDatabase reference = Answers.reference();

  @ParameterizedTest
  @ValueSource(ints = {3, 70})
  void randomQueriesAgreeWithAPlainDatabase(int size) throws Exception {
    Random random = new Random(Long.getLong("tacit.seed", 1) * 1000 + size);
    store.scattering = random;
    RandomTable facts = new RandomTable("f", size, random);
    for (RandomTable table : List.of(facts, new RandomTable("d", 7, random))) {
      table.copyTo(reference);
      store.load(table.name, table.write(directory), RandomTable.TYPED, LoadMode.CREATE, Map.of());
    }
    int scanned = 0;
    for (int i = 0; i < 40; i++) {
      String sql = new RandomQuery(random, facts, 4, RandomQuery.ENCRYPTED).sql(random.nextInt(4));
      try {
        Answers.check(reference, sql, store.query(sql));
        scanned += store.scans.isEmpty() ? 0 : 1;
      } catch (TacitException refusal) {
        assertThat(refusal.code())
            .as("%s: %s", sql, refusal)
            .isIn(ErrorCode.UNSUPPORTED, ErrorCode.LIMIT_EXCEEDED, ErrorCode.MISSING_ROLE);
      }
    }
    assertThat(scanned).isGreaterThan(30);
  }

  /**
   * The log has values that no stored code stands for: beyond each end, between two, new texts and
   * first NULLs.
   */
  private void loadAndChange(boolean lean) throws SQLException {
    store.lean = lean;
    store.vault = store.newClient(LogBound.DEFAULT);
    store.load(
        "t",
        Answers.table(reference, directory, "t", ROWS),
        FileOptions.DEFAULT,
        LoadMode.CREATE,
        Map.of());
    store.load(
        "teams",
        Answers.table(
            reference, directory, "teams", "SELECT i AS team, i + 1 AS weight FROM range(4) r(i)"),
        FileOptions.DEFAULT,
        LoadMode.CREATE,
        Map.of());
    store.change("ALTER TABLE t ADD PRIMARY KEY (id)");
    for (String sql :
        List.of(
            "INSERT INTO t VALUES (-5, -900, -0.01, 'a', 9, '2019-05-05 01:02:03'), (900,"
                + " 5000000000, 99999.99, 'w45 and a longer text than any stored', 0,"
                + " '2031-01-01'), (901, NULL, NULL, NULL, NULL, NULL), (902, 7, 50.5, 'w4', 1,"
                + " '2024-01-10 00:30'), (903, 7, 50.25, 'w40', 1, '2024-01-10 00:20')",
            "DELETE FROM t WHERE id IN (0, 1, 2, 3, 23, 46, 69, 92, 115, 138, 149, 148, 75)",
            "UPDATE t SET n = n + 1, word = 'w0' WHERE id IN (10, 20, 30, 902)",
            "INSERT INTO teams VALUES (9, 100), (1, 7)")) {
      assertThat(store.change(sql)).isEqualTo(reference.update(sql));
    }
    assertThat(store.log("t")).hasSize(3);
  }

  private void check(String sql, String path) throws SQLException {
    QueryResult answer = store.query(sql);
    Answers.check(reference, sql, answer);
    assertThat(answer.stats().paths()).as(sql).containsOnly(path);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void scansAreCorrected(boolean lean) throws SQLException {
    loadAndChange(lean);
    for (String sql :
        List.of(
            "SELECT COUNT(*), COUNT(n), SUM(n), SUM(price), MIN(n), MAX(n), MIN(word), MAX(word)"
                + " FROM t",
            "SELECT word, COUNT(*), SUM(n) FROM t WHERE n > 3 OR n IS NULL GROUP BY word ORDER BY"
                + " word",
            "SELECT DATE_TRUNC('month', seen), COUNT(*) FROM t WHERE word LIKE '%4%' GROUP BY 1"
                + " ORDER BY 1",
            "SELECT team, MIN(n), MAX(n) FROM t WHERE n < 100 GROUP BY team ORDER BY team",
            "SELECT team, MEDIAN(n), PERCENTILE_DISC(0.9) WITHIN GROUP (ORDER BY n),"
                + " PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY n) FROM t GROUP BY team ORDER BY"
                + " team",
            // Every row with a zero there is deleted.
            "SELECT SUM(100 / n), COUNT(*) FROM t WHERE 46 / n > 1",
            "SELECT weight, COUNT(*), SUM(n), SUM(n * weight) FROM t JOIN teams USING (team) GROUP"
                + " BY weight ORDER BY weight",
            "SELECT COUNT(*) FROM t WHERE n NOT IN (SELECT team FROM t)",
            "SELECT id FROM t WHERE team = 1 AND n < 8 AND word <> 'w1' ORDER BY id")) {
      check(sql, "scan");
    }
  }

  @Test
  void ranksAndFirstRowsTakeValuesBetweenTheCodes() throws SQLException {
    loadAndChange(false);
    for (int twentieths = 0; twentieths <= 20; twentieths += 2) {
      check(
          "SELECT PERCENTILE_DISC(%s) WITHIN GROUP (ORDER BY seen) FROM t WHERE n = 7"
              .formatted(twentieths / 20.0),
          "scan");
    }
    for (String order : List.of("n, id", "n DESC, id", "price DESC NULLS LAST, id DESC")) {
      check(
          "SELECT id, word FROM t WHERE team <> 2 AND word <> 'w3' ORDER BY " + order + " LIMIT 6",
          "scan");
    }
  }

  @Test
  void lookupsAreCorrected() throws SQLException {
    loadAndChange(true);
    for (String where :
        List.of(
            "id = 23",
            "id = 10",
            "id IN (900, 4, 3)",
            "n = 0",
            "n IS NULL",
            "word = 'w40'",
            "price BETWEEN 50.1 AND 51",
            "seen < '2024-01-02'")) {
      check("SELECT * FROM t WHERE " + where + " ORDER BY id", "lookup");
    }
    for (String column : List.of("id", "price", "seen", "word")) {
      for (String order : List.of("", " DESC", " NULLS FIRST")) {
        for (int offset : List.of(0, 1, 9, 30, 77, 138, 141, 160)) {
          check(
              "SELECT %1$s FROM t ORDER BY %1$s%2$s LIMIT 4 OFFSET %3$d"
                  .formatted(column, order, offset),
              "lookup");
        }
      }
    }
  }

  @Test
  void readsAreCorrectedAndAFoldChangesNoAnswer() throws SQLException {
    loadAndChange(true);
    store.paths = PathOptions.READ_ONLY;
    check("SELECT * FROM t ORDER BY id", "read");
    store.change("COMMENT ON TABLE t IS 'folded'");
    assertThat(store.log("t")).isEmpty();
    check("SELECT * FROM t ORDER BY id", "read");
    store.paths = PathOptions.DEFAULT;
    check("SELECT id FROM t ORDER BY id LIMIT 5 OFFSET 70", "lookup");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t (id, price) VALUES (7000, 1.125)",
        "INSERT INTO t (id, n) VALUES (7000, '1.125'::NUMERIC)",
        "UPDATE t SET price = '1.125' WHERE id = 4",
        "UPDATE t SET n = 1.125 WHERE id < 5 AND id > 0"
      })
  void aScaleThatALoadFoundRoundsNoValue(String sql) throws SQLException {
    loadAndChange(true);
    TacitException refusal = catchThrowableOfType(TacitException.class, () -> store.change(sql));
    check("SELECT * FROM t ORDER BY id LIMIT 200", "lookup");

    store.change(refusal.getMessage().replaceFirst(".*run: ", ""));
    store.change(sql);
    store.paths = PathOptions.READ_ONLY;
    assertThat(store.query("SELECT id FROM t WHERE n = 1.125 OR price = 1.125").rows()).hasSize(1);
  }

  @Test
  void aViewIsNotBuiltAgainForASmallChange() throws SQLException {
    loadAndChange(true);
    String totals = "SELECT team, COUNT(*) AS n FROM t GROUP BY team";
    store.change("CREATE MATERIALIZED VIEW totals AS " + totals);
    reference.execute("CREATE VIEW totals AS " + totals);
    Manifest built = store.manifest("totals");
    store.change("INSERT INTO t (id, team) VALUES (2000, 3)");
    reference.execute("INSERT INTO t (id, team) VALUES (2000, 3)");

    check("SELECT * FROM totals ORDER BY team", "scan");
    check(totals + " ORDER BY team", "scan");
    assertThat(store.scans).extracting(ScanRequest::table).containsOnly("t");
    assertThat(store.manifest("totals")).isEqualTo(built);
    store.change("VACUUM t");
    check(totals + " ORDER BY team", "scan");
    assertThat(store.scans).extracting(ScanRequest::table).containsOnly("totals");
  }

  @Test
  void aViewIsBuiltAgainForAQueryThatNeedsIt() throws SQLException {
    loadAndChange(true);
    store.change(
        "CREATE MATERIALIZED VIEW by_price AS SELECT price, COUNT(*) AS n FROM t GROUP BY price");
    store.change("INSERT INTO t (id, price) VALUES (2000, 3)");
    reference.execute("INSERT INTO t (id, price) VALUES (2000, 3)");

    check("SELECT COUNT(*) FROM t WHERE price > 2", "scan");
    assertThat(store.scans).extracting(ScanRequest::table).containsOnly("by_price");
  }
}
