package dev.tacit.testkit.cube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.PlannerOptions.Tuning;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Queries with more groups than slots, which share results, spread over blocks, and route lookups.
 */
class ManyGroupsTest {
  @TempDir static Path directory;
  private static InterpretedService service;
  private static PlainDatabase reference;

  @BeforeAll
  static void load() throws Exception {
    service = new InterpretedService(directory);
    reference = new PlainDatabase();
    // An item has one or two shops, and some items have many more rows than others.
    Path file =
        Answers.table(
            reference,
            directory,
            "t",
            "SELECT i * i % 211 % (1 + i % 150) AS item, NULLIF((i * i % 211 % (1 + i % 150) + i %"
                + " 2) % 23, 22) AS shop, i * 31 % 37 AS n, i * 17 % 101 - 40 AS amount, 'note' ||"
                + " (i * 7919 % 401) AS note FROM range(900) t(i)");
    service.load("t", file, FileOptions.DEFAULT);
    service.load(
        "notes",
        Answers.table(
            reference,
            directory,
            "notes",
            "SELECT i, i % 1500 AS k, 'n' || (i * i * 7919 + i) % 1000003 AS note FROM range(4000)"
                + " t(i)"),
        FileOptions.DEFAULT);
  }

  @AfterAll
  static void stop() throws SQLException {
    service.close();
    reference.close();
  }

  private static Plan check(PlannerOptions options, String sql) throws SQLException {
    service.options = options;
    Answers.check(reference, sql, service.query(sql));
    return service.planned.get(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"COUNT(*), SUM(amount)", "MIN(amount)", "MAX(note)", "COUNT(DISTINCT n)"})
  void groupsThatCannotMatchTogetherShareResults(String aggregates) throws SQLException {
    String sql =
        "SELECT item, "
            + aggregates
            + " FROM t WHERE shop = %d AND n < 30 GROUP BY item ORDER BY item";
    int apart =
        check(InterpretedService.INSECURE.without(Tuning.SHARE_RESULTS), sql.formatted(3)).groups();
    for (int shop : List.of(0, 3, 21, 22)) {
      assertThat(check(InterpretedService.INSECURE, sql.formatted(shop)).groups())
          .isLessThan(apart / 3);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "shop IN (3, 4)",
        "shop = 3 OR n = 4",
        "shop <> 3",
        "NOT (shop = 3 AND n = 4)",
        "(shop = 3) IS NOT TRUE"
      })
  void groupsThatMayMatchTogetherDoNot(String condition) throws SQLException {
    check(
        InterpretedService.INSECURE,
        "SELECT item, SUM(amount) FROM t WHERE " + condition + " GROUP BY item ORDER BY item");
  }

  @Test
  void aSharedResultsNumberSaysNothingOfItsGroup() {
    service.options = InterpretedService.INSECURE.only(Strategy.DENSE);

    Set<String> replies = new HashSet<>();
    service.forge = outputs -> replies.add(Arrays.deepToString(outputs.get(0).toArray()));
    for (int plan = 0; plan < 4; plan++) {
      service.forgetPlans();
      service.query("SELECT item, COUNT(*) FROM t WHERE shop = 3 GROUP BY item");
    }
    service.forge = outputs -> {};
    assertThat(replies).hasSizeGreaterThan(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 8, 10})
  void aLongTableIsLookedUpInStages(int logDegree) throws SQLException {
    PlannerOptions sparse =
        new PlannerOptions(
            List.of(Ring.of("insecure-n" + logDegree, logDegree, 47, 20, 48, 1)),
            Set.of(Strategy.SPARSE),
            Set.of(Tuning.values()),
            Optimizer.ALL_RULES,
            4096,
            0,
            4,
            new SecureRandom());
    String sql = "SELECT k, SUM(i) FROM notes WHERE note LIKE '%1_7%' GROUP BY k ORDER BY k";
    assertThat(check(sparse, sql).rounds().get(0).depth())
        .isGreaterThan(check(sparse.without(Tuning.ROUTE_LOOKUPS), sql).rounds().get(0).depth());
  }

  @Test
  void unevenGroupsSpreadOverSlotsButNeverOverBlocks() throws SQLException {
    Layout layout =
        check(
                InterpretedService.INSECURE.only(Strategy.SPARSE),
                "SELECT item, SUM(amount) FROM t WHERE n < 30 GROUP BY item ORDER BY item")
            .rounds()
            .get(0)
            .layout();
    assertThat(layout.blocks()).isGreaterThan(1);
    assertThat(layout.widths()).anyMatch(width -> width > 1);
    int[] groups = layout.groupOfColumn();
    for (int column = layout.columns(); column < groups.length; column += layout.columns()) {
      assertThat(groups[column]).isNotEqualTo(groups[column - 1]);
    }
  }
}
