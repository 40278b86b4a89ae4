package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Hiding a constant leaves the work on the service, wherever the client can apply it afterwards.
 */
class HiddenConstantsPlanTest {
  private static final String STAFF =
      IntStream.rangeClosed(1, 40)
          .mapToObj(
              id -> id + "," + id * 1000 + "," + (id % 4 == 0 ? "" : id % 3) + "," + id + ".50")
          .collect(Collectors.joining("\n", "id,salary,grade,rate\n", "\n"));

  @TempDir static Path directory;
  private static InterpretedService service;

  @BeforeAll
  static void load() throws Exception {
    service = new InterpretedService(directory);
    service.load("staff", STAFF);
    // Far fewer than match, so a query that fetched them all would fail.
    service.maxRows = 2;
  }

  @AfterAll
  static void close() throws Exception {
    service.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT SUM(salary * (1 - rate) * (1 + id)) FROM staff                | -683060000 | 1
          SELECT SUM(rate / 4) FROM staff                                      | 210        | 1
          SELECT SUM(COALESCE(grade, 7)) FROM staff                            | 100        | 1
          SELECT SUM(CASE WHEN grade IS NULL THEN 2 ELSE 0 END) FROM staff     | 20         | 1
          SELECT SUM(CASE WHEN id > 30 THEN 1 ELSE 0 END) FROM staff           | 10         | 2
          SELECT SUM(LEAST(salary, 1500) * 0.062) FROM staff                   | 3689       | 2
          SELECT MAX(salary * -1.5) FROM staff                                 | -1500      | 1
          SELECT MEDIAN(100 - rate) FROM staff                                 | 79         | 1
          SELECT id FROM staff ORDER BY ABS(salary - 17234) LIMIT 1            | 17         | 2
          SELECT id FROM staff ORDER BY rate * -2 LIMIT 1 OFFSET 2             | 38         | 2
          SELECT id FROM staff ORDER BY grade * 0, id DESC LIMIT 1             | 39         | 4
          SELECT id FROM staff ORDER BY COALESCE(grade, -1), id LIMIT 1        | 4          | 2
          """)
  void noValueOfAColumnComesToTheClient(String sql, BigDecimal answer, int steps) {
    assertThat(service.query(sql).rows().get(0).get(0, BigDecimal.class))
        .isEqualByComparingTo(answer);
    assertThat(service.templates)
        .hasSize(steps)
        .noneMatch(template -> template.contains("GROUP BY"));
  }

  @Test
  void anOrderThatTheServiceCannotHaveIsRefusedWithARemedyThatWorks() {
    String sql = "SELECT id FROM staff ORDER BY salary * (%s - rate) LIMIT 1";
    assertThatThrownBy(() -> service.query(sql.formatted("1"))).hasMessageContaining("PUBLIC(...)");
    assertThat(Answers.rows(service.query(sql.formatted("PUBLIC(1)"))))
        .containsExactly(List.of(40L));
  }

  private static InterpretedStore encrypted() throws Exception {
    InterpretedStore store = new InterpretedStore();
    Path file =
        Files.writeString(
            directory.resolve("encrypted.csv"), STAFF.replace("40,40000", "40,40001"));
    store.load("staff", file, FileOptions.DEFAULT, LoadMode.CREATE, Map.of());
    return store;
  }

  @Test
  void aWideEncryptedColumnIsDividedByADecimalAndRefusesAnIntegerAfterTheSameRequests()
      throws Exception {
    InterpretedStore store = encrypted();
    List<String> requests = new ArrayList<>();
    store.onRequest = requests::add;
    assertThat(
            store
                .query("SELECT SUM(salary / 2.0) FROM staff")
                .rows()
                .get(0)
                .get(0, BigDecimal.class))
        .isEqualByComparingTo("410000.5");
    List<String> succeeding = List.copyOf(requests);
    requests.clear();
    assertThatThrownBy(() -> store.query("SELECT SUM(salary / 2) FROM staff"))
        .hasMessageContaining("such as 2.0");
    assertThat(requests).isEqualTo(succeeding);
  }

  @Test
  void aRollupOfProductsServesASumWithHiddenConstants() throws Exception {
    InterpretedStore store = encrypted();
    String definition =
        "SELECT grade, COUNT(*) AS n, SUM(id) AS a, SUM(id * %s) AS b FROM staff GROUP BY 1";
    assertThatThrownBy(
            () ->
                store.change("CREATE MATERIALIZED VIEW v AS " + definition.formatted("(1 - rate)")))
        .hasMessageContaining("PUBLIC(...)");
    store.change("CREATE MATERIALIZED VIEW v AS " + definition.formatted("rate"));
    assertThat(
            store
                .query("SELECT SUM(id * (1 - rate)) FROM staff")
                .rows()
                .get(0)
                .get(0, BigDecimal.class))
        .isEqualByComparingTo("-21730");
    assertThat(store.scans).isNotEmpty().allMatch(scan -> scan.table().equals("v"));
  }

  @Test
  void constantsOfANewTypeArePlannedBeforeTheFirstRequest() throws Exception {
    InterpretedStore store = encrypted();
    QueryRunner runner = store.runner();
    List<String> events = new ArrayList<>();
    store.onRequest = events::add;
    store.onRingLookup = () -> events.add("ring");
    List<List<String>> fromFirstRequest = new ArrayList<>();
    for (Object factor : List.of(2, 3, 2.5)) {
      events.clear();
      runner.run(
          "SELECT SUM(id * ?) FROM staff", List.of(factor), PathOptions.DEFAULT, new Activity());
      fromFirstRequest.add(events.stream().dropWhile("ring"::equals).toList());
    }
    assertThat(fromFirstRequest.get(2))
        .isEqualTo(fromFirstRequest.get(1))
        .isNotEqualTo(fromFirstRequest.get(0));
  }

  @Test
  void aRefusedPlanIsNotAskedForAgainWithConstantsOfANewType() throws Exception {
    service.load(
        "pairs",
        IntStream.range(0, 400)
            .mapToObj(i -> i % 2 + "," + i + "," + i)
            .collect(Collectors.joining("\n", "k,a,b\n", "\n")));
    QueryRunner runner = service.runner();
    String sql = "SELECT COUNT(*) FROM pairs WHERE k = 1 AND a * ? > b";
    service.templates.clear();
    runner.run(sql, List.of(2), PathOptions.DEFAULT, new Activity());
    assertThat(service.templates).hasSize(2);
    assertThat(runner.run(sql, List.of(2.5), PathOptions.DEFAULT, new Activity()).rows())
        .hasToString("[[200]]");
    assertThat(service.templates).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT COUNT(*), SUM(salary) FROM staff WHERE salary / 0 > 1 OR NOT salary / 0 < 5",
        "SELECT id FROM staff WHERE salary / 0 <> 1",
        "SELECT MAX(id) FROM staff WHERE salary / 0 NOT IN (1, 2, 3)"
      })
  void aConstantThatFailsIsNotTakenForACorruptReply(String sql) throws Exception {
    InterpretedStore store = encrypted();
    assertThatThrownBy(() -> store.query(sql)).hasMessageContaining("Division by zero");
    assertThat(Answers.rows(store.query("SELECT COUNT(*) FROM staff")))
        .containsExactly(List.of(40L));
  }

  @Test
  void aStoredViewKeepsTheNumbersThatItWasDefinedWith() throws Exception {
    assertThat(Parsed.view("SELECT SUM(id * (1 - rate)) FROM staff ORDER BY 1 LIMIT 3").secrets())
        .isEmpty();
    InterpretedStore store = encrypted();
    store.change("CREATE MATERIALIZED VIEW v AS SELECT id FROM staff ORDER BY id LIMIT 3");
    assertThat(Answers.rows(store.query("SELECT SUM(id) FROM v")))
        .containsExactly(List.of(new BigDecimal(6)));
  }
}
