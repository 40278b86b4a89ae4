package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.files.FileOptions;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.Golden;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.SqlScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@link SqlScript} cases on public tables, with each strategy forced in turn. */
class SqlScriptTest {
  @TempDir static Path directory;
  private static InterpretedService service;

  @BeforeAll
  static void start() throws SQLException {
    service = new InterpretedService(directory);
    service.seeded = true;
  }

  @AfterAll
  static void stop() throws SQLException {
    service.close();
  }

  @TestFactory
  Stream<DynamicTest> scripts() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    Golden golden = new Golden("public");
    for (SqlScript script :
        SqlScript.read("tables", "answers", "composed", "faults", "refusals", "spellings")) {
      if (script.table() != null) {
        service.load(script.table(), script.write(directory), FileOptions.DEFAULT);
      } else {
        Arrays.stream(Strategy.values())
            .forEach(
                strategy ->
                    tests.add(
                        DynamicTest.dynamicTest(
                            script.lines().get(0), () -> check(script, strategy, golden))));
      }
    }
    tests.add(DynamicTest.dynamicTest("plans", golden::check));
    return tests.stream();
  }

  private static void check(SqlScript script, Strategy strategy, Golden golden) {
    service.options = InterpretedService.INSECURE.only(strategy);
    script.check(sql -> Answers.rows(service.query(sql)));
    if (!script.refused()) {
      golden.add(script.sql(), service);
      assertThat(service.templates)
          .as(script.sql())
          .noneMatch(template -> template.contains("hush") || template.contains("987654321"));
    }
  }

  @Test
  void boundValuesOfEveryKindAreHiddenAndTypedByTheirColumn() throws IOException {
    service.load(
        "bound",
        Files.writeString(
            directory.resolve("bound.csv"),
"""
n,d,at,s,b
1.5,2024-01-01,2024-01-01 10:00:00,x,true
3,2024-03-01,2024-03-01 10:00:00,y,false
"""),
        FileOptions.DEFAULT);
    String sql =
        "SELECT SUM(n * ?) FROM bound WHERE n < ? AND d >= ? - INTERVAL '1' DAY AND at < ? AND s IN"
            + " (?) AND b = ? LIMIT ?";
    assertThat(
            service
                .query(
                    sql,
                    2,
                    1.75,
                    LocalDate.of(2024, 1, 2),
                    Instant.parse("2024-01-01T10:00:01Z"),
                    List.of("x", "z"),
                    true,
                    5)
                .rows()
                .get(0)
                .get(0, Double.class))
        .isEqualTo(3);
    List<String> templates = List.copyOf(service.templates);
    assertThat(
            service
                .query(sql, 0.5, "99", "2020-01-01", null, List.of(), "no", 1L)
                .rows()
                .get(0)
                .get(0))
        .isNull();
    assertThat(service.templates).isEqualTo(templates);
    assertThatThrownBy(() -> service.query(sql, 1)).hasMessageContaining("No value is bound");
    assertThatThrownBy(() -> service.query("SELECT COUNT(*) FROM bound", 1))
        .hasMessageContaining("0 parameters");
    assertThatThrownBy(() -> service.query("SELECT COUNT(*) FROM bound WHERE n = ?", Double.NaN))
        .hasMessageContaining("not a valid");
    assertThatThrownBy(() -> service.query("SELECT COUNT(*) FROM bound WHERE n = ?", new int[0]))
        .hasMessageContaining("cannot be bound");
  }

  @Test
  void aTestMeetsOnlyTheValuesThatRowsHave() throws IOException {
    service.load("gaps", "x\n-1\n1\n2\n4\n");
    assertThat(
            service
                .query("SELECT COUNT(*) FROM gaps WHERE 10 / x > 2 AND 10 / (x - 3) < 0")
                .rows()
                .get(0)
                .get(0))
        .isEqualTo(2L);
  }

  @Test
  void daysThatAreAddedToADateMayBeNullOrText() throws IOException {
    service.load("days", "d\n2024-01-01\n2024-03-01\n");
    String sql = "SELECT COUNT(*) FROM days WHERE d + ? > '2024-01-02'";
    assertThat(service.query(sql, 1).rows().get(0).get(0)).isEqualTo(1L);
    List<String> templates = List.copyOf(service.templates);
    assertThat(service.query(sql, (Object) null).rows().get(0).get(0)).isEqualTo(0L);
    assertThat(service.templates).isEqualTo(templates);
    assertThat(service.query(sql, "2").rows().get(0).get(0)).isEqualTo(2L);
    assertThat(service.templates).isEqualTo(templates);
  }
}
