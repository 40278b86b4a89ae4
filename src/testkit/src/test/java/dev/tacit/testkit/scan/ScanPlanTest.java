package dev.tacit.testkit.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.planner.scan.PathPlanner;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.plan.ScanPlan;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.SealedShape;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.Optimization;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.Capacity;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Role;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.testkit.Golden;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the planner makes of encrypted tables on the real rings, from their shapes alone. */
class ScanPlanTest {
  private static final String TWO_WIDE_RANGES =
      "SELECT k, g, SUM(a), COUNT(*) FROM t WHERE a BETWEEN 1 AND 2 AND b BETWEEN 3 AND 4 GROUP BY"
          + " k, g";

  private static ColumnShape column(String name, DataType type, int bits, Role... roles) {
    return new ColumnShape(new Column(name, type, true), bits, List.of(roles), null)
        .withSealed(type.heldAsText() ? new SealedShape(256, 15, 0, false) : SealedShape.NONE);
  }

  private static TableShape table(long rows, int security, int depth) {
    return new TableShape(
        "t",
        rows,
        new Encryption("key", TableRings.choose(security, depth).name(), depth),
        List.of(
            column("a", DataType.BIGINT, 41, Role.FILTER, Role.SUM),
            column("b", DataType.BIGINT, 41, Role.FILTER, Role.SUM),
            column("c", DataType.BIGINT, 41, Role.FILTER),
            column("n", DataType.BIGINT, 4, Role.FILTER, Role.SUM),
            column("d", DataType.DATE, 12, Role.FILTER),
            column("k", DataType.TEXT, 3, Role.FILTER),
            column("g", DataType.TEXT, 4, Role.FILTER),
            column("small", DataType.TEXT, 10, Role.FILTER),
            column("large", DataType.TEXT, 11, Role.FILTER),
            column("sorted", DataType.TEXT, 14, Role.SEARCH)),
        Map.of(),
        List.of(rows));
  }

  private static List<Scan> plan(String sql, TableShape table) {
    return plan(sql, table, Optimizer.ALL_RULES);
  }

  private static List<Scan> plan(String sql, TableShape table, Optimizer rules) {
    return whole(sql, table, rules).scans().toList();
  }

  private static ScanPlan whole(String sql, TableShape table, Optimizer rules) {
    return whole(sql, table, rules, Capacity.DEFAULT);
  }

  private static ScanPlan whole(String sql, TableShape table, Optimizer rules, Capacity service) {
    Resolved query = Parsed.query(sql, List.of()).resolve(new Snapshot(List.of(table.info(1))));
    return new PathPlanner(
            query,
            Map.of("t", table),
            Map.of(),
            List.of(),
            Map.of(),
            new PathOptions(null, false, ReadLimit.NOTHING, Set.of(AccessPath.SCAN)).on(service),
            name -> Ring.builtIn(name).orElseThrow(),
            rules)
        .plan();
  }

  @Test
  void aLargerClusterAllowsMoreWork() {
    String sql = "SELECT SUM(n) FROM t WHERE d >= '1994-01-01' AND d < '1995-01-01'";
    TableShape table = table(1_000_000_000, 128, 7);
    assertThatThrownBy(() -> plan(sql, table))
        .hasMessageContaining("seconds of CPU, and the limit is 1,800");
    assertThat(
            whole(sql, table, Optimizer.ALL_RULES, new Capacity(1, 57_600))
                .scans()
                .mapToDouble(Scan::cpuSeconds)
                .sum())
        .isBetween(1800.0, 57_600.0);
  }

  @Test
  void threeRangesAndASumOfProductsNeedThreeKeys() {
    TableShape table =
        new TableShape(
            "t",
            600_000,
            table(1, 128, 7).encryption(),
            List.of(
                column("d", DataType.DATE, 12, Role.FILTER),
                    column("n", DataType.BIGINT, 4, Role.FILTER, Role.SUM),
                column("q", DataType.BIGINT, 6, Role.FILTER),
                    column("p", DataType.BIGINT, 24, Role.SUM)),
            Map.of(),
            List.of(600_000L));
    List<Scan> scans =
        plan(
            "SELECT SUM(p * n) FROM t WHERE d >= '1994-01-01' AND d < '1995-01-01' AND n BETWEEN 5"
                + " AND 7 AND q < 24",
            table);
    assertThat(scans)
        .singleElement()
        .satisfies(
            scan ->
                assertThat(scan.circuit().keys().stream().mapToLong(scan.ring()::keyBytes).sum())
                    .isLessThan(25_000_000));
  }

  /** The depth of the deepest scan with no rule, without each rule in turn, and with all. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT y.g, SUM(x.n) FROM t x JOIN t y ON x.k = y.k WHERE x.d < '2020-01-01' AND x.n = 1 AND x.g = 'a' AND x.small = 'b' AND y.n < 3 GROUP BY 1 | 11, 7, 9, 7, 5
          SELECT SUM(x.n * x.n) FROM t x JOIN t y ON x.k = y.k JOIN t z ON x.g = z.g WHERE x.a < 5 AND x.b < 5 AND y.n = 1 AND z.n = 2 | 9, 9, 7, 9, 7
          SELECT SUM(x.n) FROM t x JOIN t y ON x.k = y.k AND x.g = y.g WHERE x.a < 1 | 8, 8, 6, 8, 6
          SELECT SUM(x.n) FROM t x JOIN t y ON x.k = y.k WHERE x.a < 1 OR x.b < 1 OR x.c < 1 | 10, 9, 7, 10, 7
          """)
  void theDepthRulesMakeJoinsShallower(String sql, String depths) {
    List<Integer> found = new ArrayList<>();
    List<String> all =
        List.of("IsolateMask", "EvaluateIndependently", "InjectMaskLate", "SubtractMisses");
    for (List<String> off :
        List.of(all, all.subList(0, 1), all.subList(1, 2), all.subList(2, 4), List.<String>of())) {
      Optimizer rules = Optimizer.ALL_RULES.without(off);
      TacitException refusal =
          catchThrowableOfType(TacitException.class, () -> plan(sql, table(100, 128, 1), rules));
      found.add(Integer.parseInt(refusal.getMessage().replaceFirst(".*depth = (\\d+).*", "$1")));
    }
    assertThat(found).hasToString("[" + depths + "]");
  }

  @ParameterizedTest
  @CsvSource({"1, 128", "600572, 128", "40000, 192", "40000, 256"})
  void theDefaultDepthFitsTwoWideRangesAndGrouping(long rows, int security) {
    assertThat(plan(TWO_WIDE_RANGES, table(rows, security, TableRings.DEFAULT_DEPTH)))
        .isNotEmpty()
        .allMatch(scan -> scan.depth() <= TableRings.DEFAULT_DEPTH);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "small LIKE 'x'",
        "small < 'x' AND d > '2020-01-01' AND n = 1",
        "large IN ('x', 'y')",
        "sorted BETWEEN 'x' AND 'y'",
        "sorted LIKE 'x'",
        "large LIKE 'x'",
        "a < b",
        "n < a",
        "a IN (1, 2)",
        "d < '2020-01-01' OR n IS NULL",
        "EXTRACT(YEAR FROM d) = 1 AND a <> 2",
        "d > '2020-01-01' AND a > 1 AND (k = 'x' OR n > 1) AND small = 'y'"
      })
  void theDefaultDepthFitsUsualConditions(String condition) {
    assertThat(
            plan(
                "SELECT k, SUM(a * n), MAX(d) FROM t WHERE " + condition + " GROUP BY k",
                table(16_000, 128, TableRings.DEFAULT_DEPTH)))
        .hasSizeGreaterThan(2);
  }

  @Test
  void aRefusalGivesTheLeastDepthThatRuns() {
    String sql = TWO_WIDE_RANGES.replace("GROUP", "AND c > 5 AND a <> c GROUP");
    Set<Integer> remedies = new HashSet<>();
    for (int depth = 1; depth <= TableRings.DEFAULT_DEPTH; depth++) {
      TableShape shallow = table(100, 128, depth);
      String refusal =
          catchThrowableOfType(TacitException.class, () -> plan(sql, shallow)).getMessage();
      Matcher remedy =
          Pattern.compile(
                  "has depth " + depth + "\\. .* Run: ALTER TABLE \"t\" SET \\(depth = (\\d+)\\)")
              .matcher(refusal);
      assertThat(remedy.find()).as(refusal).isTrue();
      remedies.add(Integer.parseInt(remedy.group(1)));
    }
    for (int needed : remedies) {
      assertThat(plan(sql, table(100, 128, needed))).isNotEmpty();
      assertThatThrownBy(() -> plan(sql, table(100, 128, needed - 1)))
          .hasMessageContaining("needs depth " + needed);
    }
    assertThatThrownBy(() -> plan(sql, table(100, 256, 7)))
        .hasMessageContaining("which no parameters of its security have");
  }

  @Test
  void aScanThatWouldNotFitInMemoryReadsItsPlanesAgain() {
    String sql = TWO_WIDE_RANGES.replace("GROUP", "AND c > 5 AND a <> c AND b < c GROUP");
    assertThat(plan(sql, table(100, 128, 10)).get(0).planes())
        .matches(planes -> Set.copyOf(planes).size() < planes.size() * 0.7);
    assertThat(plan(TWO_WIDE_RANGES, table(100, 128, 7)).get(0).planes())
        .matches(planes -> Set.copyOf(planes).size() >= planes.size() - 1);
  }

  /** Bundles save work once a scan, and cost some in every chunk. */
  @ParameterizedTest
  @CsvSource({"d, 16384, 4, 1", "k, 600572, 1, 1", "small, 2000000, 1, 1"})
  void manyResultsOfFewChunksShareTheirTotals(String key, long rows, int bundle, int scans) {
    assertThat(plan("SELECT " + key + ", COUNT(*) FROM t GROUP BY 1", table(rows, 128, 7)))
        .hasSize(scans)
        .allMatch(
            scan ->
                scan.circuit().nodes().stream()
                        .filter(node -> node.op() == Op.ACCUMULATE)
                        .findFirst()
                        .orElseThrow()
                        .args()
                        .size()
                    == 2 * bundle);
  }

  @Test
  void theExtremesOfLargeTextNeedItSorted() {
    assertThatThrownBy(() -> plan("SELECT MIN(large) FROM t", table(100, 128, 7)))
        .hasMessageEndingWith(
            "ALTER TABLE \"t\" ALTER COLUMN \"large\" SET ROLES (FILTER, SEARCH)");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 16_384, 600_572, 9_000_000, 40_000_000})
  void noSlotOfAReplyCanWrap(long rows) {
    for (Scan scan : plan("SELECT SUM(a * b) FROM t", table(rows, 128, 7))) {
      // Limbs of a 41-bit column have up to 7 bits, and the largest products are packed first.
      long rowsPerSlot =
          Math.min(rows, (long) scan.chunksPerBlock() * scan.circuit().outputs().get(0).parts());
      assertThat(127L * 127 * rowsPerSlot).isLessThan(scan.circuit().modulus());
    }
  }

  @Test
  void runawayWorkIsRefusedWithItsEstimate() {
    for (String sql :
        List.of(
            "SELECT a, COUNT(*) FROM t GROUP BY a",
            "SELECT d, g, MAX(a) FROM t GROUP BY d, g",
            "SELECT SUM(a * a * a * a * b * b * b * b) FROM t",
            "SELECT COUNT(*) FROM t WHERE sorted LIKE 'x'")) {
      assertThat(
              catchThrowableOfType(TacitException.class, () -> plan(sql, table(10_000_000, 128, 7)))
                  .code())
          .as(sql)
          .isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }
  }

  /** The limits are those of the 2024 security guidelines, for a ternary secret. */
  @ParameterizedTest
  @CsvSource({
    "n13-128, 214",
    "n14-128, 430",
    "n15-128, 868",
    "n14-192, 297",
    "n15-192, 597",
    "n15-256, 462"
  })
  void everyRingIsWithinTheLimitOfItsSecurity(String name, int limit) {
    Ring ring = Ring.builtIn(name).orElseThrow();
    assertThat(Ring.BUILT_IN).hasSize(7);
    assertThat(name).startsWith("n" + ring.logDegree());
    assertThat(
            Stream.concat(ring.primes().stream(), ring.specialPrimes().stream())
                .map(BigInteger::valueOf)
                .reduce(BigInteger.ONE, BigInteger::multiply)
                .bitLength())
        .isLessThanOrEqualTo(limit);
  }

  @Test
  void circuitsCostWhatTheyAreKnownTo() throws IOException {
    Golden golden = new Golden("shapes");
    for (String sql :
        List.of(
            TWO_WIDE_RANGES,
            "SELECT SUM(a * n) FROM t WHERE d >= '2020-01-01' AND d < '2021-01-01' AND n BETWEEN 1"
                + " AND 2 AND small < 'x'",
            "SELECT k, g, SUM(a), SUM(a * n), AVG(n) FROM t WHERE d <= '2020-01-01' GROUP BY k, g",
            "SELECT d, COUNT(*), SUM(n) FROM t GROUP BY d",
            "SELECT small, SUM(a) FROM t WHERE d < '2020-01-01' GROUP BY small",
            "SELECT k, MAX(d) FROM t WHERE n = 1 GROUP BY k",
            "SELECT COUNT(*) FROM t WHERE a < 1 OR b < 1 OR c < 1",
            "SELECT SUM(n) FROM t WHERE (k = 'a' AND n < 3) OR (g = 'b' AND d < '2020-01-01')",
            "SELECT y.g, SUM(x.n) FROM t x JOIN t y ON x.k = y.k WHERE x.d < '2020-01-01' AND y.n <"
                + " 3 GROUP BY 1",
            "SELECT k, d FROM t WHERE large = 'x'",
            "SELECT k, d FROM t WHERE n < 3 ORDER BY d LIMIT 5")) {
      for (long rows : List.of(16_000L, 600_000L)) {
        golden.add(
            sql + " -- " + rows + " rows",
            plan(sql, table(rows, 128, TableRings.DEFAULT_DEPTH)).stream()
                .map(
                    scan ->
                        Golden.line(scan.request(""))
                            + String.format(Locale.ROOT, ", %.3g s", scan.cpuSeconds())));
      }
    }
    golden.check();
  }

  @Test
  void theCostPicksOtherPlansAtOtherDepthBudgets() {
    String sql = "SELECT k, SUM(n) FROM t WHERE a < 1 OR b < 1 OR c < 1 GROUP BY k";
    IntFunction<Optimization> at =
        budget ->
            whole(sql, table(16_000, 128, budget), Optimizer.ALL_RULES)
                .steps()
                .get(0)
                .plan()
                .passes()
                .findFirst()
                .orElseThrow()
                .optimization();
    Optimization tight = at.apply(7);
    Optimization ample = at.apply(10);
    assertThat(tight.plan()).startsWith("Subtraction");
    assertThat(tight.depth()).isEqualTo(7);
    assertThat(ample.plan()).startsWith("Scans");
    assertThat(ample.depth()).isEqualTo(8);
  }
}
