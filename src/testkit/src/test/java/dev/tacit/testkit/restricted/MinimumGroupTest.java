package dev.tacit.testkit.restricted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Exact answers are DuckDB's, but for what has fewer rows than the minimum. */
class MinimumGroupTest {
  /** Each aggregate, with the count of the rows that add to it. */
  private static final List<List<String>> AGGREGATES =
      List.of(
          List.of("COUNT(*)", "COUNT(*)"),
          List.of("SUM(salary)", "COUNT(*)"),
          List.of("COUNT(bonus)", "COUNT(bonus)"),
          List.of("AVG(bonus)", "COUNT(bonus)"),
          List.of("SUM(salary * (1 - bonus))", "COUNT(NULLIF(bonus, 0))"),
          List.of("SUM(salary - bonus * PUBLIC(2))", "COUNT(bonus)"),
          List.of("VAR_SAMP(salary)", "COUNT(*)"),
          List.of("SUM(rate)", "COUNT(*)"),
          List.of("SUM(COALESCE(bonus, PUBLIC(0)))", "COUNT(bonus)"),
          List.of("SUM(salary) FILTER (WHERE grade > 0)", "COUNT(*) FILTER (WHERE grade > 0)"),
          List.of(
              "SUM(CASE WHEN grade > 1 THEN 1 ELSE 0 END)",
              "LEAST(COUNT(*) FILTER (WHERE grade > 1), COUNT(*) FILTER (WHERE grade <= 1))"));

  @TempDir Path directory;
  @AutoClose private Payroll pay;

  @BeforeEach
  void load() throws Exception {
    pay = new Payroll(directory);
  }

  @ParameterizedTest
  @EnumSource
  void underRandomSqlAndAnyMinimum(Strategy strategy) throws SQLException {
    Random random = new Random(Long.getLong("tacit.seed", 1) + strategy.name().length());
    RandomAggregate queries = new RandomAggregate(random);
    PlannerOptions small = InterpretedService.INSECURE;
    pay.service.options =
        new PlannerOptions(
            List.of(Ring.of("insecure-n8", 8, 47, 20, 48, 1)),
            Set.of(strategy),
            small.tunings(),
            small.optimizer(),
            4096,
            0,
            4,
            small.random());
    int groups = 0;
    for (int round = 0; round < 30 * Integer.getInteger("tacit.rounds", 1); round++) {
      int minimum = queries.pick(List.of(1, 2, 3, 4, 5, 7, 10, 17));
      pay.restrict(new RowProtection.Exact(minimum));
      List<List<String>> asked =
          Stream.generate(() -> queries.pick(AGGREGATES)).limit(1 + random.nextInt(2)).toList();
      List<String> keys =
          queries.keys().stream().limit(strategy == Strategy.DENSE ? 2 : 1).toList();
      String from = queries.from();
      String where = queries.where();
      String sql =
          RandomAggregate.select(
              keys,
              asked.stream().map(one -> one.get(0)).collect(Collectors.joining(", ")),
              from,
              where,
              "");
      String expected =
          RandomAggregate.select(
              keys,
              asked.stream()
                  .map(
                      one ->
                          "CASE WHEN %s >= %d THEN %s END"
                              .formatted(one.get(1), minimum, one.get(0)))
                  .collect(Collectors.joining(", ")),
              from,
              where,
              " HAVING COUNT(*) >= " + minimum);
      groups +=
          Answers.check(
                  pay.reference,
                  RandomAggregate.forReference(expected),
                  assertDoesNotThrow(() -> pay.service.query(sql), sql))
              .size();
      assertThat(pay.service.planned).allMatch(plan -> plan.rounds().size() == 1);
    }
    assertThat(groups).isGreaterThan(30);
  }

  @Test
  void aCountPastASmallModulusIsNotTakenForASmallOne() throws SQLException {
    // The planner's cheapest modulus for a small table.
    long modulus =
        PlannerOptions.DEFAULT.rings().get(1).plaintextModuli(20).findFirst().orElseThrow();
    pay.table(
        "big",
        "SELECT IF(i < 3, 'b', 'a') AS k, i % 2 AS x FROM range(" + (modulus + 6) + ") r(i)");
    pay.service.restrict("big", new Policy(true, List.of(), RowProtection.Exact.DEFAULT));
    assertThat(pay.rows("SELECT k, COUNT(*) FROM big WHERE x >= 0 GROUP BY 1"))
        .containsExactly(List.of("a", modulus + 3));
  }

  @Test
  void aTotalHasTheRowsOfItsWithheldGroups() {
    pay.restrict(RowProtection.Exact.DEFAULT);
    assertThat(
            pay.rows(
                "SELECT team, COUNT(*) FROM pay WHERE grade >= 0 GROUP BY ROLLUP (team) ORDER BY"
                    + " 2"))
        .hasSize(9)
        .endsWith(Arrays.asList(null, 169L));
  }

  @Test
  void aSumIsWithheldWithAnyOfItsBranches() {
    pay.restrict(RowProtection.Exact.DEFAULT);
    // Of the 13 rows in the first branch, 9 have a bonus.
    assertThat(
            pay.rows(
                "SELECT SUM(CASE WHEN team = 't6' THEN bonus ELSE 1 END), SUM(COALESCE(bonus, 5))"
                    + " FILTER (WHERE team = 't6') FROM pay"))
        .containsExactly(Arrays.asList(null, null));
  }

  @Test
  void keysAndJoinsWorkAsOnAnyTable() throws SQLException {
    pay.restrict(new RowProtection.Exact(1));
    for (String sql :
        List.of(
            "SELECT DISTINCT city FROM pay WHERE grade = 1 ORDER BY 1",
            "SELECT floor, COUNT(*) FROM pay LEFT JOIN teams ON pay.team = teams.team AND floor >"
                + " PUBLIC(0) WHERE grade <> 2 GROUP BY 1 ORDER BY 1",
            "SELECT city, grade, COUNT(*) FROM pay GROUP BY ROLLUP (city, grade) ORDER BY 1, 2, 3",
            "SELECT team, COUNT(*), RANK() OVER (ORDER BY COUNT(*)) FROM pay WHERE grade < 3 GROUP"
                + " BY 1 HAVING SUM(salary) > 20000 ORDER BY 1 LIMIT 5",
            "SELECT COUNT(*) FROM pay WHERE team IN (SELECT team FROM teams WHERE floor = 1)",
            "SELECT COUNT(*) FROM pay WHERE diagnosis = 'flu' AND salary > 2000.10",
            "SELECT COUNT(*) FROM pay WHERE salary > (SELECT AVG(salary) FROM pay)",
            "SELECT team, (SELECT COUNT(*) FROM pay WHERE pay.team = teams.team) FROM teams ORDER"
                + " BY 1",
            "SELECT floor, SUM(n) FROM teams JOIN (SELECT team, COUNT(*) AS n FROM pay GROUP BY 1)"
                + " x USING (team) GROUP BY 1 ORDER BY 1",
            "SELECT SUM(n) FROM (SELECT city, COUNT(*) AS n FROM pay WHERE grade = 1 GROUP BY"
                + " 1) x")) {
      Answers.check(
          pay.reference,
          RandomAggregate.forReference(sql),
          assertDoesNotThrow(() -> pay.service.query(sql), sql));
    }
  }
}
