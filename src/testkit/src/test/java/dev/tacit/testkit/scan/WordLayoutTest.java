package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomQuery;
import dev.tacit.testkit.RandomTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The word layout through the whole client and planner, interpreted, against DuckDB. */
class WordLayoutTest {
  private static final long SEED = Long.getLong("tacit.seed", 1);

  @TempDir Path directory;
  private final InterpretedStore store = new InterpretedStore(InterpretedStore.WORD_RING);
  @AutoClose private final PlainDatabase reference = Answers.reference();

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 31, 33, 70})
  void randomQueriesAreExactOrRefused(int size) throws Exception {
    Random random = new Random(SEED * 1000 + size);
    RandomTable facts = new RandomTable("f", size, random);
    for (RandomTable table : List.of(facts, new RandomTable("d", 5, random))) {
      table.copyTo(reference);
      store.load(table.name, table.write(directory), RandomTable.TYPED, LoadMode.CREATE, Map.of());
    }
    int answered = 0;
    int drawn = 15 * Integer.getInteger("tacit.rounds", 1);
    for (int i = 0; i < drawn; i++) {
      String sql = new RandomQuery(random, facts, 3, RandomQuery.ENCRYPTED).sql(random.nextInt(3));
      try {
        check(sql);
        answered++;
      } catch (TacitException e) {
        assertThat(e.code())
            .as("%s: %s", sql, e)
            .isIn(ErrorCode.LIMIT_EXCEEDED, ErrorCode.UNSUPPORTED);
      }
    }
    assertThat(answered).isGreaterThan(drawn / 2);
  }

  @Test
  void computedValuesCompareInOneScan() throws Exception {
    load(
        "SELECT NULLIF(i * 37 % 101, 7) - 20 AS a, i * 11 % 53 AS b, i * i % 3000 AS c, (i % 40 *"
            + " 0.25)::DECIMAL(5,2) AS p, DATE '2024-01-01' + (i * 5 % 90)::INT AS sent, DATE"
            + " '2024-02-01' + (i * 7 % 80)::INT AS due FROM range(70) r(i)");
    Random random = new Random(SEED);
    for (String left :
        List.of("a + b", "a - 2 * b", "a * b - c", "p + b", "due - sent", "-a * b")) {
      for (String operator : List.of("<", "<=", ">", ">=", "=", "<>")) {
        Object met =
            reference
                .query("SELECT " + left + " FROM t WHERE a IS NOT NULL")
                .get(random.nextInt(60))
                .get(0);
        Set<ScanRequest> requests = new HashSet<>();
        for (Object constant :
            List.of(
                met,
                met + (met.toString().contains(".") ? "1" : ".5"),
                -99_999_999,
                99_999_999,
                "NULL")) {
          check("SELECT COUNT(*), SUM(c) FROM t WHERE " + left + " " + operator + " " + constant);
          assertThat(store.scans).hasSize(1);
          requests.add(store.scans.get(0));
        }
        assertThat(requests).as("%s %s", left, operator).hasSize(1);
      }
    }
    for (String condition :
        List.of(
            "a * b <= c",
            "NOT a * b <= c",
            "a < b",
            "sent > due",
            "a + b IN (3, 40, 41, 1000)",
            "a + b NOT IN (40, NULL)",
            "a + b BETWEEN 10 AND 60",
            "sent + 30 >= due OR a = b")) {
      check("SELECT COUNT(*), SUM(c) FROM t WHERE " + condition);
      assertThat(store.scans).as(condition).hasSize(1);
    }
    check("SELECT COUNT(*) FROM t WHERE c > (SELECT AVG(c) FROM t)");
    assertThat(store.scans).hasSize(2);
  }

  @Test
  void wordsCompareAtTheirBorders() throws Exception {
    store.change(
        "CREATE TABLE t (x BIGINT RANGE 0 TO 32767, y BIGINT RANGE 0 TO 1073741823) WITH (layout ="
            + " word)");
    reference.execute("CREATE TABLE t (x BIGINT, y BIGINT)");
    String rows =
        "INSERT INTO t VALUES (0, 0), (1, 32767), (16384, 32768), (32766, 1073709056), (32767,"
            + " 1073741823), (NULL, NULL)";
    store.change(rows);
    reference.execute(rows);
    assertThat(store.manifest("t").shape().columns())
        .extracting(column -> column.words().size())
        .containsExactly(1, 2);
    for (String operator : List.of("<", "<=", ">", ">=", "=", "<>")) {
      for (long bound : new long[] {-1, 0, 32767, 32768, 1073709056, 1073741823, 1073741824}) {
        check(
            "SELECT COUNT(*) FILTER (WHERE x "
                + operator
                + " "
                + bound
                + "), COUNT(*) FILTER (WHERE y "
                + operator
                + " "
                + bound
                + ") FROM t");
      }
    }
  }

  @Test
  void sumsStayExactPastTheModulus() throws Exception {
    load("SELECT 4294967295 - i % 2 * 4294967295 AS x, i % 3 AS k FROM range(20000) r(i)");
    check("SELECT k, COUNT(*), SUM(x), SUM(x * k) FROM t GROUP BY k ORDER BY k");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a * b > 5", "a + wide > 5", "a + PUBLIC(1000) * b > 5"})
  void anOperandThatMayLeaveTheRangeIsRefusedBeforeAnyScan(String condition) throws Exception {
    load("SELECT i % 1000 AS a, i * 7 % 1000 AS b, i * i AS wide FROM range(5000) r(i)");
    assertThatThrownBy(() -> store.query("SELECT COUNT(*) FROM t WHERE " + condition))
        .isInstanceOf(TacitException.class)
        .hasMessageContainingAll("32,768", "Store the computed value");
    assertThat(store.scans).isEmpty();
  }

  /** A refusal that came early, or cut the requests short, would show the factor to be large. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT COUNT(*) FROM t WHERE a * @ + b > 50",
        "SELECT COUNT(*) FROM t WHERE (a + @) * k <= b",
        "SELECT k, MAX(a) FROM t WHERE b - @ * a IN (3, 4) GROUP BY k ORDER BY k",
        "SELECT a FROM t WHERE b < -(a * @) ORDER BY a",
        "SELECT COUNT(*) FROM t WHERE b > (SELECT AVG(b) FROM t WHERE a * @ + b > 50)",
        "SELECT COUNT(*) FROM t WHERE a * (SELECT MAX(k) * SECRET(@) FROM t) + b > 50",
      })
  void aRangeThatFollowsFromASecretIsRefusedAfterTheLastRequest(String form) throws Exception {
    load("SELECT i AS a, i * 7 % 41 AS b, i % 4 AS k FROM range(40) r(i)");
    Random random = new Random(SEED);
    List<String> requests = new ArrayList<>();
    store.onRequest = requests::add;
    Set<List<String>> seen = new HashSet<>();
    for (int i = 0; i < 6; i++) {
      boolean fits = i % 2 == 0;
      int size = fits ? random.nextInt(100) : 40_000 + random.nextInt(1_000_000);
      String sql = form.replace("@", "(" + (random.nextBoolean() ? size : -size) + ")");
      requests.clear();
      if (fits) {
        Answers.check(reference, sql.replace("SECRET", ""), store.query(sql));
      } else {
        assertThatThrownBy(() -> store.query(sql), "%s", sql)
            .hasMessageContainingAll("32,768", "Store the computed value")
            .hasMessageNotContaining(Integer.toString(size));
      }
      assertThat(store.scans).as(sql).isNotEmpty();
      seen.add(List.copyOf(requests));
    }
    assertThat(seen).hasSize(1);
  }

  @Test
  void changesKeepTheLayout() throws Exception {
    load("SELECT i AS a, i % 5 AS k FROM range(40) r(i)");
    for (String change :
        List.of(
            "INSERT INTO t VALUES (5000000, 1)",
            "UPDATE t SET a = a + 1 WHERE k = 1",
            "DELETE FROM t WHERE a < 7")) {
      store.change(change);
      reference.execute(change);
      check("SELECT k, SUM(a) FROM t WHERE a > 11 GROUP BY k ORDER BY k");
      check("SELECT a FROM t WHERE k = 1 ORDER BY a");
    }
    assertThat(store.manifest("t").shape().columns()).allMatch(ColumnShape::inWords);
  }

  private void load(String query) throws SQLException {
    store.load(
        "t",
        Answers.table(reference, directory, "t", query),
        FileOptions.DEFAULT,
        LoadMode.REPLACE,
        Map.of());
  }

  private void check(String sql) throws SQLException {
    Answers.check(reference, sql, store.query(sql));
  }
}
