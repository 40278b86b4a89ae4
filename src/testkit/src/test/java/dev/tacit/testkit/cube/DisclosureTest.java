package dev.tacit.testkit.cube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.wire.Json;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a query shows the client: what explain lists, what a policy keeps back, and the limits. */
class DisclosureTest {
  @TempDir Path directory;
  private InterpretedService service;

  @BeforeEach
  void load() throws IOException, SQLException {
    service = new InterpretedService(directory);
    service.options = PlannerOptions.DEFAULT;
    service.load(
        "staff",
        IntStream.range(0, 60)
            .mapToObj(i -> i + ",team" + i % 3 + ",hush" + i + "," + (987_000 + i))
            .collect(Collectors.joining("\n", "id,team,name,pay\n", "\n")));
    service.load("teams", "team,floor\nteam0,1\nteam1,1\nteam2,2\n");
  }

  @AfterEach
  void close() throws SQLException {
    service.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT name FROM staff WHERE id < 3 ORDER BY pay LIMIT 2 | 1 | of the first 2 matching rows
          SELECT name FROM staff WHERE id < 3                      | 1 | how many rows match
          SELECT team, SUM(pay) FROM staff WHERE id < 3 GROUP BY 1 ORDER BY 2 LIMIT 1 | 1 | before HAVING, PREDICT and LIMIT
          SELECT COUNT(DISTINCT name) FROM staff WHERE id < 3      | 1 | apart for each value of t1."name", but not that value
          SELECT MEDIAN(pay) FROM staff WHERE id < 3               | 1 | by rank among the distinct values
          SELECT COUNT(*) FROM staff WHERE pay > (SELECT AVG(pay) FROM staff WHERE id < 3) | 1 | SUM(t1."pay")
          SELECT COUNT(*) FROM staff WHERE pay > (SELECT AVG(pay) FROM staff WHERE id < 3) | 2 | from the result of step 1
          SELECT COUNT(*) FROM staff WHERE team IN (SELECT team FROM teams WHERE floor = 1) | 1 | of each (t1."team")
          """)
  void explainListsWhatEachStepReveals(String sql, int step, String disclosure) {
    assertThat(service.explain(sql).steps().get(step - 1).clientLearns())
        .anyMatch(fact -> fact.contains(disclosure));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT name FROM staff WHERE id = 1",
        "SELECT name FROM staff ORDER BY pay LIMIT 1",
        "SELECT floor FROM teams JOIN staff USING (team)",
        "SELECT team FROM teams UNION ALL SELECT name FROM staff",
        "SELECT (SELECT MAX(name) FROM staff s WHERE s.team = t.team) FROM teams t",
        "SELECT * FROM staff INTERSECT SELECT * FROM staff",
        "SELECT id, pay FROM staff UNION SELECT id, pay FROM staff",
        "SELECT id, pay FROM staff UNION SELECT id, pay FROM staff UNION SELECT floor, floor FROM"
            + " teams",
        "SELECT id, pay, COUNT(*) FROM staff, teams GROUP BY 1, 2",
        "SELECT s.pay, MAX(o.id) FROM staff s JOIN staff o USING (team) GROUP BY 1",
        "SELECT pay, r, COUNT(*) FROM (SELECT pay, RANK() OVER (ORDER BY id) AS r FROM staff) x,"
            + " teams GROUP BY 1, 2"
      })
  void aggregatesOnlyRefusesRowsBeforeAnyRound(String sql) {
    assertThat(service.query(sql).rows()).isNotEmpty();
    service.restrict("staff", new Policy(true, List.of()));
    assertRefused(sql, ErrorCode.FORBIDDEN, "staff is aggregates only");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT name FROM staff WHERE id = 1",
        "SELECT COUNT(*) FROM staff WHERE name LIKE 'h%'",
        "SELECT COUNT(*) FROM staff WHERE name > 'h'",
        "SELECT LEFT(name, 5), COUNT(*) FROM staff GROUP BY 1",
        "SELECT MAX(pay + 1) FROM staff",
        "SELECT MEDIAN(x) FROM (SELECT pay AS x FROM staff UNION ALL SELECT floor FROM teams) u",
        "SELECT COUNT(*) FROM staff WHERE pay * 2 > id",
        "SELECT COUNT(*) FROM teams WHERE team IN (SELECT name FROM staff WHERE id = 5)"
      })
  void unpublishedValuesAreRefusedBeforeAnyRound(String sql) {
    assertThat(service.query(sql).rows()).isNotEmpty();
    service.restrict("staff", new Policy(false, List.of("name", "pay")));
    assertRefused(sql, ErrorCode.FORBIDDEN, "are unpublished");
  }

  @Test
  void unpublishedColumnsStillServeAggregatesAndTheirPlansHoldNoValue() {
    service.restrict("staff", new Policy(false, List.of("name", "pay")));
    assertThat(
            Answers.rows(
                service.query(
                    "SELECT team, COUNT(DISTINCT name) FROM staff WHERE name IN ('hush0', 'hush3',"
                        + " 'hush4') GROUP BY 1 ORDER BY 1")))
        .containsExactly(List.of("team0", 2L), List.of("team1", 1L));
    String plans = new String(Json.write(service.planned), StandardCharsets.UTF_8);
    assertThat(Answers.rows(service.query("SELECT COUNT(*) FROM staff WHERE pay >= 987050")))
        .containsExactly(List.of(10L));
    assertThat(plans + new String(Json.write(service.planned), StandardCharsets.UTF_8))
        .doesNotContain("hush", ":987000", "\"table\":\"");
  }

  @Test
  void plansPastALimitAreRefusedWithTheEstimateAndARemedy() {
    assertRefused(
        "SELECT a.id * PUBLIC(100) + b.id, c.id * PUBLIC(100) + d.id, COUNT(*) FROM staff a, staff"
            + " b, staff c, staff d WHERE d.id % PUBLIC(3) = PUBLIC(0) GROUP BY 1, 2",
        ErrorCode.LIMIT_EXCEEDED, "has 4320000 groups", "Group by fewer");
    assertRefused(
        "SELECT a.id FROM staff a, staff b, staff c WHERE a.id < 5 LIMIT 70000",
        ErrorCode.LIMIT_EXCEEDED,
        "more than the limit of 65536 rows",
        "Lower its LIMIT");
    String filters =
        IntStream.range(0, 65)
            .mapToObj(i -> "COUNT(*) FILTER (WHERE id = " + i + ")")
            .collect(Collectors.joining(", "));
    assertRefused(
        "SELECT " + filters + " FROM staff",
        ErrorCode.LIMIT_EXCEEDED,
        "over 64 steps",
        "Use fewer");
    service.options = InterpretedService.INSECURE;
    String percentiles =
        IntStream.range(0, 40)
            .mapToObj(i -> "PERCENTILE_CONT(0." + i + ") WITHIN GROUP (ORDER BY pay)")
            .collect(Collectors.joining(", "));
    assertRefused(
        "SELECT " + percentiles + " FROM staff",
        ErrorCode.LIMIT_EXCEEDED,
        "rounds in all, and the limit is 128",
        "Ask for less");
  }

  private void assertRefused(String sql, ErrorCode code, String... parts) {
    TacitException refusal = catchThrowableOfType(TacitException.class, () -> service.query(sql));
    assertThat(refusal).as(sql).hasMessageContainingAll(parts);
    assertThat(refusal.code()).isEqualTo(code);
    assertThat(service.inputs).isEmpty();
  }

  @Test
  void aSubqueryWithAPublicLimitStaysOnTheService() {
    service.restrict("staff", new Policy(false, List.of("pay")));
    String sql = "SELECT SUM(pay) FROM (SELECT pay FROM staff ORDER BY pay DESC LIMIT %s) AS best";
    assertThatThrownBy(() -> service.query(sql.formatted("2"))).hasMessageContaining("unpublished");
    assertThat(
            service
                .query(sql.formatted("PUBLIC(2) offset public (10)"))
                .rows()
                .get(0)
                .get(0, Long.class))
        .isEqualTo(987_049 + 987_048);
    assertThatThrownBy(() -> service.query(sql.formatted("PUBLIC(2) OFFSET 10")))
        .hasMessageContaining("unpublished");
    assertThat(service.templates).noneMatch(template -> template.contains("10"));
  }
}
