package dev.tacit.testkit.restricted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.call.Activity;
import dev.tacit.testkit.Answers;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way to get at one row through aggregates, under both kinds of protection. */
class WaysToARowTest {
  private static final double SALARY_OF_3 = 4757.75;

  @TempDir Path directory;
  @AutoClose private Payroll pay;

  @BeforeEach
  void load() throws Exception {
    pay = new Payroll(directory);
  }

  @Test
  void noiseHidesANarrowSumAGroupOfOneAndADifference() {
    String difference =
        "SELECT (SELECT SUM(salary) FROM pay) - (SELECT SUM(salary) FROM pay WHERE id <> 3)";
    List<String> ways =
        List.of(
            "SELECT SUM(salary) FROM pay WHERE id = 3",
            "SELECT SUM(salary) FROM pay WHERE id = PUBLIC(3)",
            difference);
    ways.forEach(sql -> assertThat(number(sql)).isEqualTo(SALARY_OF_3));
    pay.restrict(Payroll.noise(0.5));
    for (String sql : ways) {
      double[] errors =
          IntStream.range(0, 10).mapToDouble(run -> Math.abs(number(sql) - SALARY_OF_3)).toArray();
      assertThat(DoubleStream.of(errors).average().orElseThrow())
          .as(sql)
          .isGreaterThan(SALARY_OF_3);
    }
    assertThat(pay.rows("SELECT team, SUM(salary) FROM pay GROUP BY 1"))
        .noneMatch(row -> row.get(0).equals("t0"));
  }

  private double number(String sql) {
    return pay.service.query(sql).rows().get(0).get(0, Double.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT SUM(salary), COUNT(*) FROM pay WHERE id = 3",
        "SELECT SUM(salary), COUNT(*) FROM pay WHERE id = PUBLIC(3)",
        "SELECT SUM(salary), COUNT(*) FROM pay WHERE id = 3 AND diagnosis = 'cold'",
        "SELECT AVG(salary), STDDEV_POP(salary) FROM pay WHERE team = 't0'",
        "SELECT BOOL_OR(id = 3), BOOL_AND(id <> 3) FROM pay",
        "SELECT BOOL_OR(team = PUBLIC('t1')), EVERY(team <> PUBLIC('t1')) FROM pay",
        "SELECT SUM(salary) FILTER (WHERE id = 3), COUNT(*) FILTER (WHERE id = PUBLIC(3)) FROM pay",
        "SELECT SUM(CASE WHEN id = 3 THEN salary ELSE 0 END), SUM(CASE WHEN id = PUBLIC(3) THEN"
            + " salary ELSE PUBLIC(0) END) FROM pay",
        "SELECT SUM(salary * CASE WHEN id = PUBLIC(3) THEN PUBLIC(1) ELSE PUBLIC(0) END),"
            + " SUM(salary) FILTER (WHERE id = 999) FROM pay"
      })
  void aMinimumWithholdsWhatFewRowsAddTo(String sql) {
    pay.restrict(RowProtection.Exact.DEFAULT);
    assertThat(pay.rows(sql)).containsExactly(Arrays.asList(null, null));
  }

  @Test
  void groupsOfOneStayProtectedInAJoinedSubquery() {
    String sql =
        "SELECT p, COUNT(*) FROM teams LEFT JOIN (SELECT SUM(salary) AS p FROM pay GROUP BY id) x"
            + " ON floor = floor GROUP BY 1";
    assertThat(pay.rows(sql)).hasSize(169);
    pay.service.restrict("pay", new Policy(true, List.of(), RowProtection.Exact.DEFAULT));
    assertThat(pay.rows(sql)).containsExactly(Arrays.asList(null, 11L));
    pay.service.restrict("pay", new Policy(true, List.of()));
    assertThat(pay.rows(sql)).hasSizeLessThan(6);
  }

  @Test
  void aMinimumWithholdsAProductWithARareFlag() throws SQLException {
    pay.table("pay", "SELECT * REPLACE ((id = 3)::INT AS boss) FROM (" + Payroll.ROWS + ")");
    pay.restrict(RowProtection.Exact.DEFAULT);
    assertThat(
            pay.rows(
                "SELECT SUM(salary * boss), COVAR_POP(salary, boss), SUM(salary * (boss +"
                    + " 0.000001)) FROM pay"))
        .containsExactly(Arrays.asList(null, null, null));
  }

  @Test
  void aMinimumLeavesOutSmallGroupsAndSaysSo() {
    pay.restrict(RowProtection.Exact.DEFAULT);
    QueryResult answer =
        pay.service.query("SELECT team, SUM(salary) FROM pay WHERE grade >= 0 GROUP BY 1");
    assertThat(Answers.rows(answer))
        .hasSize(8)
        .noneMatch(row -> row.get(0).toString().matches("t[0-4]"));
    assertThat(answer.stats().notes()).singleElement().asString().contains("fewer than 10 rows");
    assertThat(pay.rows("SELECT team, city, grade, hired, COUNT(*) FROM pay GROUP BY 1, 2, 3, 4"))
        .isEmpty();
    assertThat(
            pay.rows(
                "SELECT id = PUBLIC(3) AND diagnosis = PUBLIC('flu'), COUNT(*) FROM pay GROUP BY"
                    + " 1"))
        .containsExactly(List.of(false, 168L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT salary FROM pay WHERE id = 3 | rows
          SELECT COUNT(*) FROM pay WHERE CONCAT(name, PUBLIC(':'), diagnosis) LIKE 'x%' | name are unpublished
          SELECT name, COUNT(*) FROM pay GROUP BY 1 | name are unpublished
          SELECT COUNT(*) FROM pay WHERE salary * 2 > id | are unpublished
          SELECT team, SUM(salary) FROM (SELECT * FROM pay UNION ALL SELECT * FROM pay) x GROUP BY 1 | twice
          SELECT SUM(a.salary) FROM pay a, pay b WHERE a.id = 3 | twice
          SELECT SUM(salary) FROM pay JOIN visits USING (team) WHERE id = 3 | could repeat a row
          SELECT SUM(salary) FROM pay, visits WHERE id = 3 | could repeat a row
          SELECT COUNT(*) FROM visits LEFT JOIN pay USING (team) | optional side
          SELECT SUM(salary) FROM (SELECT salary FROM pay ORDER BY 1 DESC LIMIT PUBLIC(10)) x | subquery
          SELECT MAX(n) FROM (SELECT boss, SUM(salary) AS n FROM pay GROUP BY 1) x | boss are unpublished
          SELECT COUNT(*) FROM teams WHERE team IN (SELECT team FROM pay WHERE id = 3) | aggregates only
          SELECT COUNT(*) FROM teams WHERE team IN (SELECT team FROM pay WHERE id = PUBLIC(3)) | subquery
          SELECT MAX(salary) FROM pay | one row
          SELECT COUNT(DISTINCT diagnosis) FROM pay WHERE grade = 1 | DISTINCT
          SELECT STRING_AGG(team, ',') FROM pay | one row
          SELECT COUNT(*) FROM pay WHERE grade / (id - PUBLIC(3)) > PUBLIC(0) | can fail on a row
          SELECT COUNT(*) FROM pay WHERE city = 'Oslo' AND CAST(name AS INT) > PUBLIC(0) | can fail on a row
          SELECT COUNT(*) FROM pay WHERE LENGTH(REPLACE(name, PUBLIC('n'), name)) > PUBLIC(5) | could show a row
          SELECT SUM(ROUND(salary * 1.17)) FROM pay | PUBLIC(...)
          """)
  void whatNoProtectionCoversIsRefusedWithItsPart(String sql, String part) {
    for (RowProtection protection : List.of(RowProtection.Exact.DEFAULT, Payroll.noise(1))) {
      pay.restrict(protection);
      TacitException refusal = pay.refusal(sql);
      assertThat(refusal).hasMessageContaining(part);
      assertThat(refusal.code()).isEqualTo(ErrorCode.FORBIDDEN);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT SUM(CASE WHEN id = PUBLIC(3) THEN salary * PUBLIC(1000) ELSE PUBLIC(1) END) FROM"
            + " pay",
        "SELECT SUM(salary + CASE WHEN id <> PUBLIC(3) THEN -salary ELSE PUBLIC(0) END) FROM pay",
        "SELECT SUM(salary * ABS(id - PUBLIC(3))) FROM pay",
        "SELECT SUM(salary * floor) FROM pay JOIN teams USING (team)",
        "SELECT SUM(id * id * id * salary) FROM pay",
        "SELECT SUM(salary * (boss + PUBLIC(0.000001))) FROM pay",
        "SELECT MEDIAN(salary) FROM pay",
        "SELECT CASE WHEN grade > 1 THEN 'a' ELSE 'b' END, COUNT(*) FROM pay GROUP BY 1",
        "SELECT team, SUM(salary) FROM (SELECT * FROM pay WHERE id = 3 UNION ALL SELECT * FROM pay"
            + " WHERE id > 3) x GROUP BY 1"
      })
  void aMinimumRefusesWhatCouldWeighOneRowOrMergeWithheldGroups(String sql) {
    pay.restrict(RowProtection.Exact.DEFAULT);
    assertThat(pay.refusal(sql)).hasMessageContaining("pay is aggregates only");
    pay.restrict(Payroll.noise(20));
    assertThat(pay.service.query(sql).stats().privacy().intervals()).isNotEmpty();
  }

  @Test
  void theServiceRefusesTheTemplatesThatAClientWouldNotSend() {
    pay.restrict(RowProtection.Exact.DEFAULT);
    Map<String, String> templates =
        Map.of(
            "SELECT RANKED(t1.\"salary\") FROM \"pay\" AS t1",
            "one row",
            "SELECT t2.c2 FROM (SELECT t1.\"name\" AS c1, COUNT(*) AS c2 FROM \"pay\" AS t1 GROUP"
                + " BY 1) AS t2",
            "DISTINCT",
            "SELECT t1.\"team\" FROM \"pay\" AS t1",
            "returns its rows");
    templates.forEach(
        (template, part) ->
            assertThatThrownBy(
                    () ->
                        pay.service.plan(
                            new PlanRequest(
                                Plan.VERSION,
                                template,
                                Map.of("pay", 1L),
                                part.contains("rows") ? 16 : null,
                                null),
                            new Activity()))
                .hasMessageContaining(part));
  }
}
