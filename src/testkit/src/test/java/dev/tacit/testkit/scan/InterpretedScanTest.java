package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.call.Activity;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.Bundles;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomQuery;
import dev.tacit.testkit.RandomTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random encrypted tables, queries and changes through the whole client and planner, against
 * DuckDB.
 */
class InterpretedScanTest {
  private static final int N = InterpretedStore.RING.slots();
  private static final int ROUNDS = Integer.getInteger("tacit.rounds", 1);

  @TempDir Path directory;

  private final InterpretedStore store = new InterpretedStore();
  @AutoClose private final PlainDatabase reference = Answers.reference();

  static IntStream sizes() {
    return IntStream.of(0, 1, 2, 9, N - 1, N, N + 1, 2 * N, 2 * N + 1, 100);
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void queriesAgreeWithAPlainDatabase(int size) throws Exception {
    Random random = new Random(Long.getLong("tacit.seed", 1) * 1000 + size);
    int answered = 0;
    int nonTrivial = 0;
    for (int round = 0; round < ROUNDS; round++) {
      RandomTable facts = load("f", size, random);
      load("d", random.nextInt(8), random);
      for (int i = 0; i < 40; i++) {
        List<List<Object>> rows =
            compare(
                new RandomQuery(random, facts, 4, RandomQuery.ENCRYPTED).sql(random.nextInt(4)));
        answered += rows == null ? 0 : 1;
        nonTrivial +=
            rows != null
                    && rows.stream()
                        .flatMap(List::stream)
                        .anyMatch(value -> value != null && !value.toString().equals("0"))
                ? 1
                : 0;
      }
    }
    assertThat(answered).isGreaterThan(35 * ROUNDS);
    assertThat(nonTrivial).isGreaterThanOrEqualTo(Math.min(size, 12) * ROUNDS);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5, 30, 64})
  void changesAgreeWithAPlainDatabase(int size) throws Exception {
    Random random = new Random(Long.getLong("tacit.seed", 1) * 1000 + size);
    RandomTable facts = load("f", size, random);
    load("d", 5, random);
    long changed = 0;
    for (int i = 0; i < 15 * ROUNDS; i++) {
      RandomQuery draw = new RandomQuery(random, facts, 4, RandomQuery.ENCRYPTED);
      if (random.nextInt(5) == 0) {
        RandomTable more = new RandomTable("more", random.nextInt(N + 5), random);
        more.copyTo(reference);
        reference.execute("INSERT INTO f FROM more");
        store.load("f", more.write(directory), RandomTable.TYPED, LoadMode.APPEND, Map.of());
      } else if (random.nextInt(12) == 0) {
        store.change("VACUUM f");
        assertThat(store.manifest("f").shape().rows())
            .isEqualTo(reference.query("SELECT COUNT(*) FROM f").get(0).get(0));
      } else {
        String sql = draw.change();
        long rows = store.change(sql);
        assertThat(rows).as(sql).isEqualTo(reference.update(sql));
        changed += rows;
      }
      assertThat(
              compare(
                  "SELECT COUNT(*), SUM(small), SUM(tens), SUM(wide), SUM(price), SUM(huge),"
                      + " SUM(sold - DATE '1970-01-01'), COUNT(seen), COUNT(paid), MIN(tag),"
                      + " SUM(LENGTH(label)) FROM f"))
          .isNotNull();
      compare(draw.sql(2));
    }
    assertThat(changed).isGreaterThan(10L * ROUNDS);
    assertThat(compare("SELECT MIN(seen), MAX(seen) FROM f")).isNotNull();
    assertThat(store.blobs.keySet())
        .hasSize(store.manifest("f").blobs().size() + store.manifest("d").blobs().size());
  }

  /** Limbs at their largest in every row, over more chunks than one block may add up. */
  @Test
  void theLargestSumsDoNotWrap() throws Exception {
    store.change(
        "CREATE TABLE full_up (a BIGINT RANGE 0 TO 65535, b BIGINT RANGE 0 TO 255, k BOOLEAN) WITH"
            + " (depth = "
            + InterpretedStore.DEPTH
            + ")");
    int rows = 300 * N + 1;
    store.load(
        "full_up",
        Files.writeString(
            directory.resolve("full.csv"), "a,b,k\n" + "65535,255,true\n".repeat(rows)),
        FileOptions.DEFAULT,
        LoadMode.APPEND,
        Map.of());
    assertThat(
            Answers.rows(
                store.query("SELECT SUM(a * b), SUM(a * a * b), SUM(a) FROM full_up GROUP BY k")))
        .hasToString(
            List.of(List.of(65535L * 255 * rows, 65535L * 65535 * 255 * rows, 65535L * rows))
                .toString());
    assertThat(store.scans).allMatch(scan -> scan.blocks(301) == 2);
  }

  /** A nullable key and three measures leave bundles, outputs and the last scan part empty. */
  @Test
  void manyGroupsShareTheirTotalsOverSeveralScans() throws Exception {
    Path file =
        Answers.table(
            reference,
            directory,
            "many",
            "SELECT NULLIF(i * 37 % 400, 0) AS k, NULLIF(i % 200, 3) AS x FROM range("
                + (2 * N + 1)
                + ") r(i)");
    store.load("many", file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
    assertThat(compare("SELECT k, COUNT(*), SUM(x) FROM many GROUP BY k ORDER BY k")).isNotNull();
    assertThat(store.scans)
        .hasSizeGreaterThan(1)
        .allMatch(scan -> Bundles.size(scan.circuit()) > 1);
  }

  @Test
  void tablesOfOneDomainGiveATextOneCode() {
    store.change("CREATE TABLE a (k TEXT DOMAIN keys)");
    store.change("CREATE TABLE b (k TEXT)");
    store.change("INSERT INTO b VALUES ('b'), ('m')");
    store.change("INSERT INTO a VALUES ('z'), ('m')");
    store.change("ALTER TABLE b ALTER k SET DOMAIN keys");
    store.change("INSERT INTO a VALUES ('c')");
    assertThat(
            store.snapshot(new Activity()).tables().stream()
                .map(
                    table ->
                        store
                            .vault
                            .open(List.of(table), new Activity())
                            .get(table.name())
                            .coding(0)
                            .dictionary()
                            .values()))
        .containsExactly(List.of("m", "z", "b", "c"), List.of("m", "z", "b"));
    assertThat(
            Answers.rows(store.query("SELECT a.k, COUNT(*) FROM a JOIN b ON a.k = b.k GROUP BY 1")))
        .hasToString("[[m, 1]]");
  }

  private RandomTable load(String name, int size, Random random) throws Exception {
    RandomTable table = new RandomTable(name, size, random);
    table.copyTo(reference);
    store.load(name, table.write(directory), RandomTable.TYPED, LoadMode.REPLACE, Map.of());
    return table;
  }

  /** The answer, or null if the query is refused for its size. */
  private List<List<Object>> compare(String sql) throws SQLException {
    QueryResult answer;
    try {
      answer = store.query(sql);
    } catch (RuntimeException e) {
      if (e instanceof TacitException refusal && refusal.code() == ErrorCode.LIMIT_EXCEEDED) {
        return null;
      }
      throw new AssertionError(sql, e);
    }
    return Answers.check(reference, sql, answer);
  }
}
