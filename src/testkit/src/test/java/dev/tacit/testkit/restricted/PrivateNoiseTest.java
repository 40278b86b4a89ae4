package dev.tacit.testkit.restricted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.sdk.Privacy;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TestResults;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.SteppedClock;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The stated epsilon holds on neighbouring tables, and the stated intervals cover. */
class PrivateNoiseTest {
  private static final int DRAWS = 3000;

  @TempDir Path directory;
  @AutoClose private Payroll pay;

  @BeforeEach
  void load() throws Exception {
    pay = new Payroll(directory);
    PlannerOptions all = PlannerOptions.DEFAULT;
    pay.service.options =
        new PlannerOptions(
            List.of(Ring.of("insecure-n8", 8, 47, 20, 48, 1)),
            all.strategies(),
            all.tunings(),
            all.optimizer(),
            4096,
            0,
            8,
            all.random());
    pay.service.noise = new Random(Long.getLong("tacit.seed", 1));
  }

  /**
   * Row 3 has the most that the bounds allow, and far more. Each test is the best one for its pair
   * of tables.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT COUNT(*) FROM pay WHERE grade >= 0 | id <> 3 |
          SELECT SUM(salary) FROM pay | id <> 3 |
          SELECT COUNT(*), SUM(salary) FROM pay WHERE grade >= 0 | id <> 3 |
          SELECT COUNT(*) FROM pay | boss <> 0 | boss
          """)
  void oneUnitMovesTheOddsByEpsilonAndNoMore(String sql, String others, String entity)
      throws SQLException {
    RowProtection.Noisy noise = Payroll.noise(1);
    noise =
        new RowProtection.Noisy(
            noise.epsilon(), noise.budget(), entity, entity == null ? null : 4, noise.bounds());
    String rows =
        "SELECT * REPLACE (IF(id = 3, 9999.99, salary) AS salary) FROM (" + Payroll.ROWS + ")";
    pay.table("pay", rows);
    pay.restrict(noise);
    List<double[]> with = draws(sql);
    pay.table("pay", rows + " WHERE " + others);
    pay.restrict(noise);
    List<double[]> without = draws(sql);
    // Past the larger truth in every column, the odds are just e to the epsilon.
    double[] medians =
        IntStream.range(0, with.get(0).length)
            .mapToDouble(
                column ->
                    with.stream().mapToDouble(row -> row[column]).sorted().toArray()[DRAWS / 2])
            .toArray();
    ToDoubleFunction<List<double[]>> beyond =
        runs ->
            runs.stream()
                .filter(
                    row ->
                        IntStream.range(0, row.length)
                            .allMatch(column -> row[column] >= medians[column]))
                .count();
    assertThat(Math.log(beyond.applyAsDouble(with) / beyond.applyAsDouble(without)))
        .isBetween(0.8, 1.2);
  }

  private List<double[]> draws(String sql) {
    QueryRunner runner = pay.service.runner();
    return IntStream.range(0, DRAWS)
        .mapToObj(
            run ->
                run(runner, sql).rows().get(0).values().stream()
                    .mapToDouble(value -> ((Number) value).doubleValue())
                    .toArray())
        .toList();
  }

  private static QueryResult run(QueryRunner runner, String sql) {
    Activity activity = new Activity(new SteppedClock());
    return TestResults.of(runner.run(sql, List.of(), PathOptions.DEFAULT, activity), activity);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT COUNT(*) FROM pay WHERE grade > 0 | 0.98
          SELECT SUM(salary) FROM pay WHERE grade > 0 | 0.98
          SELECT SUM(salary * 2 + 5) FROM pay | 1
          SELECT AVG(salary) FROM pay WHERE grade > 0 | 1
          SELECT ROUND(AVG(rate), 1) FROM pay | 1
          SELECT STDDEV_SAMP(bonus) FROM pay | 1
          SELECT MEDIAN(salary) FROM pay WHERE grade > 0 | 1
          SELECT PERCENTILE_DISC(0.8) WITHIN GROUP (ORDER BY grade) FROM pay | 1
          SELECT COUNT(*) FILTER (WHERE grade = 1) - COUNT(*) FILTER (WHERE grade = 2) FROM pay | 1
          SELECT COUNT(*) * 100.0 / SUM(COUNT(*)) OVER () FROM pay GROUP BY grade ORDER BY grade | 1
          SELECT COUNT(*) * 1.0 / (SELECT COUNT(*) FROM pay WHERE grade > 0) FROM pay GROUP BY grade ORDER BY grade | 1
          SELECT SUM(n) FROM (SELECT grade, COUNT(*) AS n FROM pay WHERE grade >= 0 GROUP BY 1) x | 1
          SELECT COUNT(*) FROM pay GROUP BY CASE WHEN grade > 0 THEN 'a' ELSE 'b' END ORDER BY 1 | 1
          SELECT SUM(floor) FROM pay JOIN teams USING (team) | 1
          """)
  void anIntervalCoversNineteenTimesInTwenty(String sql, double most) throws SQLException {
    double truth = ((Number) pay.reference.query(sql).get(0).get(0)).doubleValue();
    pay.restrict(Payroll.noise(2));
    QueryRunner runner = pay.service.runner();
    int runs = 600;
    int covered = 0;
    Set<Object> answers = new HashSet<>();
    for (int run = 0; run < runs; run++) {
      QueryResult answer = run(runner, sql);
      Privacy.Interval interval = answer.stats().privacy().intervals().get(0).get(0);
      assertThat(answer.rows().get(0).values()).hasSize(1);
      answers.add(List.of(answer.rows().get(0).get(0), interval));
      covered +=
          Double.parseDouble(interval.low()) <= truth
                  && truth <= Double.parseDouble(interval.high())
              ? 1
              : 0;
    }
    assertThat(answers).hasSizeGreaterThan(1);
    assertThat((double) covered / runs).isBetween(0.925, most == 1 ? 1 : 0.995);
  }

  @Test
  void withLittleNoiseRandomAnswersAreNearlyDuckDbs() throws SQLException {
    RandomAggregate queries = new RandomAggregate(new Random(Long.getLong("tacit.seed", 1)));
    pay.restrict(Payroll.noise(100));
    for (int round = 0; round < 40 * Integer.getInteger("tacit.rounds", 1); round++) {
      String sql =
          RandomAggregate.select(
              queries.keys(),
              queries.pick(
                  List.of(
                      "COUNT(*)", "COUNT(bonus), SUM(grade)", "COUNT(*) FILTER (WHERE grade > 1)")),
              queries.from(),
              queries.where(),
              "");
      // A sum of no rows has noise like any other.
      Answers.check(
          pay.reference,
          RandomAggregate.forReference(sql).replace("SUM(grade)", "COALESCE(SUM(grade), 0)"),
          assertDoesNotThrow(() -> pay.service.query(sql), sql));
    }
  }

  @Test
  void anAnswerSaysWhatIsClampedAndHowFarItMayBeOff() {
    pay.restrict(
        new RowProtection.Noisy(
            BigDecimal.valueOf(100), null, "boss", 2, Map.of("salary", Payroll.bounds(0, 1000))));
    QueryResult answer = pay.service.query("SELECT COUNT(*), SUM(salary) FROM pay");
    assertThat(answer.rows().get(0).get(0)).isEqualTo(57L);
    assertThat(answer.rows().get(0).get(1, Double.class)).isCloseTo(57_000, within(400.0));
    assertThat(String.join(" ", answer.stats().notes()))
        .contains(
            "column 1 +/-0; column 2 +/-120",
            "At most 2 rows of each boss",
            "no less than 0 and no more than 1000");
    assertThat(answer.stats().toString()).doesNotContain("569", "570", "571");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROUND(salary * PUBLIC(1.17))",
        "ROUND(salary, PUBLIC(1))",
        "FLOOR(salary)",
        "CEIL(salary)",
        "TRUNC(salary)",
        "CAST(salary AS DOUBLE PRECISION) / NULLIF(grade, PUBLIC(0))"
      })
  void theRemediesOfRefusalsRunAndKeepTheBounds(String value) throws SQLException {
    String sql = "SELECT SUM(" + value + ") FROM pay";
    double truth =
        ((Number) pay.reference.query(RandomAggregate.forReference(sql)).get(0).get(0))
            .doubleValue();
    pay.restrict(Payroll.noise(100));
    QueryResult answer = pay.service.query(sql);
    Privacy.Interval interval = answer.stats().privacy().intervals().get(0).get(0);
    assertThat(answer.rows().get(0).get(0, Double.class)).isCloseTo(truth, within(1000.0));
    assertThat(Double.parseDouble(interval.high()) - Double.parseDouble(interval.low()))
        .isLessThan(450);
  }

  @Test
  void aSignThatFillsNoBinByItselfIsNotCutOff() throws SQLException {
    pay.table("pay", "SELECT IF(i < 80, -(1 << (i % 8)), 100) AS x FROM range(1000) r(i)");
    pay.service.restrict("pay", new Policy(true, List.of("x")));
    assertThat(
            pay.service
                .snapshot(new Activity())
                .require("pay")
                .policy()
                .noise()
                .orElseThrow()
                .bounds()
                .get("x")
                .low())
        .isNegative();
  }

  @Test
  void boundsThatAreNotDeclaredFollowTheManyAndNotOneRow() throws SQLException {
    pay.table(
        "pay",
        "SELECT i // 5 AS who, IF(i = 0, 900000, i % 100 - 20) AS x, IF(i < 3, i, 0) AS rare FROM"
            + " range(200000) r(i)");
    pay.service.restrict(
        "pay",
        new Policy(
            true,
            List.of("who", "x", "rare"),
            new RowProtection.Noisy(null, null, "who", null, null)));
    RowProtection.Noisy noise =
        pay.service.snapshot(new Activity()).require("pay").policy().noise().orElseThrow();
    assertThat(noise.entityRows()).isEqualTo(16);
    assertThat(noise.bounds()).containsExactly(Map.entry("x", Payroll.bounds(-64, 256)));
  }
}
