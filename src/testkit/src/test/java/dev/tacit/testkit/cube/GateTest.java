package dev.tacit.testkit.cube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.circuit.Interpreter;
import dev.tacit.files.FileOptions;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Measure.Role;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.model.Pmml;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.RandomTree;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** HAVING and trees on the aggregates of public tables, interpreted, against DuckDB. */
class GateTest {
  private static final long SEED = Long.getLong("tacit.seed", 1);
  private static final Ring INSECURE_RING = Ring.of("insecure-n10", 10, 47, 22, 48, 1);

  @TempDir Path directory;
  private InterpretedService service;
  private PlainDatabase reference;

  @BeforeEach
  void open() throws SQLException {
    reference = new PlainDatabase();
    service = new InterpretedService(directory);
    service.gate = true;
    PlannerOptions base = InterpretedService.INSECURE;
    service.options =
        new PlannerOptions(
            List.of(INSECURE_RING),
            base.strategies(),
            base.tunings(),
            Optimizer.ALL_RULES,
            base.numberDictionarySize(),
            base.hashTableBytes(),
            base.descentRadix(),
            new SecureRandom());
    load(
        "SELECT i AS id, NULLIF(i * i % 23, 4) AS k, i * i % 37 * 1000003 AS far, i % 7 AS w, CASE"
            + " WHEN i * i % 23 > 2 THEN i % 9 - 4 END AS x, (i % 5 * 0.1)::DECIMAL(2,1) AS p, i *"
            + " 1000 + 1 AS big FROM range(200) r(i)");
  }

  @AfterEach
  void close() throws SQLException {
    service.close();
    reference.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k FROM t GROUP BY k HAVING COUNT(*) > @ ORDER BY k",
        "SELECT k FROM t WHERE id < @ GROUP BY k HAVING COUNT(*) <= @ ORDER BY k",
        "SELECT k, COUNT(*), SUM(x), AVG(p) FROM t WHERE w <> @ GROUP BY k HAVING COUNT(*) >= @"
            + " ORDER BY k",
        "SELECT far, k, SUM(p) FROM t GROUP BY far, k HAVING SUM(w) < @ ORDER BY 1, 2",
        "SELECT k FROM t GROUP BY k HAVING SUM(x) < @ OR SUM(x) IS NULL ORDER BY k",
        "SELECT k, SUM(x) FROM t GROUP BY k HAVING NOT (SUM(x) BETWEEN @ AND @ OR SUM(p) = @) ORDER"
            + " BY k",
        "SELECT k, CASE WHEN SUM(p) > @ THEN 'big' ELSE 'small' END FROM t GROUP BY k HAVING"
            + " COUNT(x) NOT IN (@, @, 17) ORDER BY k",
        "SELECT COUNT(*), SUM(w) FROM t WHERE id < @ HAVING COUNT(*) < @",
        "SELECT SUM(x) FROM t WHERE id < @ HAVING SUM(p) <> @",
        "SELECT far, SUM(big) FROM t GROUP BY far HAVING SUM(w) > @ ORDER BY far",
        "SELECT far, k, SUM(x) FROM t WHERE id > @ GROUP BY far, k HAVING SUM(x) < @ OR SUM(x) IS"
            + " NULL ORDER BY 1, 2",
        "SELECT SUM(w) FROM t HAVING SUM(p) < @ OR SUM(x) BETWEEN @ AND 0",
        "SELECT k FROM t GROUP BY k HAVING COUNT(*) > @ ORDER BY SUM(w) DESC, k LIMIT 3",
      })
  void theServiceDecidesInOneRoundWhateverTheThresholds(String form) throws SQLException {
    Random random = new Random(SEED);
    Set<List<?>> seen = new HashSet<>();
    Set<List<?>> answers = new HashSet<>();
    for (int i = 0; i < 12; i++) {
      String sql = Pattern.compile("@").matcher(form).replaceAll(any -> threshold(random));
      answers.add(Answers.check(reference, sql, service.query(sql)));
      assertThat(service.planned)
          .singleElement()
          .satisfies(plan -> assertThat(plan.gate()).as(sql).isNotNull());
      assertThat(service.inputs).hasSize(1);
      seen.add(List.of(service.templates.get(0), service.planned.get(0).rounds()));
    }
    assertThat(seen).hasSize(1);
    assertThat(answers).hasSizeGreaterThan(1);
  }

  private static String threshold(Random random) {
    return switch (random.nextInt(10)) {
      case 0 -> List.of("NULL", "-1e30", "99999999999", "0").get(random.nextInt(4));
      case 1, 2 -> BigDecimal.valueOf(random.nextInt(1000), 2).toString();
      case 3, 4 -> Integer.toString(random.nextInt(60));
      default -> Integer.toString(random.nextInt(24) - 4);
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "WHERE id > 3"})
  void theReplyHasNothingOfAGroupThatFails(String where) throws SQLException {
    String sql = "SELECT far, k, COUNT(x) FROM t " + where + " GROUP BY far, k HAVING COUNT(*) > 1";
    int passing = service.query(sql).rows().size();
    Program program = service.programs(0, 0).get(0);
    List<long[]> outputs = Interpreter.run(program, service.inputs.get(0));
    assertThat(service.planned.get(0).rounds().get(0).measures())
        .extracting(Measure::role)
        .containsExactly(Role.VERDICT, Role.AGGREGATE, Role.KEY);
    assertThat(service.planned.get(0).gate().tabulated()).isEqualTo(where.isEmpty());
    Layout layout = program.layout();
    int share = INSECURE_RING.slots() / layout.fold();
    int perBlock = outputs.size() / layout.blocks();
    long[][] results = new long[layout.blocks() * layout.columns()][perBlock * layout.fold()];
    for (int output = 0; output < outputs.size(); output++) {
      for (int slot = 0; slot < INSECURE_RING.slots(); slot++) {
        long[] own = results[layout.column(output / perBlock, slot % share)];
        int measure = output % perBlock * layout.fold() + slot / share;
        own[measure] = (own[measure] + outputs.get(output)[slot]) % program.circuit().modulus();
      }
    }
    assertThat(passing).isBetween(1, service.planned.get(0).groups() - 1);
    assertThat(Stream.of(results).filter(own -> Arrays.stream(own).anyMatch(value -> value != 0)))
        .hasSize(passing)
        .allMatch(own -> own[0] == 1);
  }

  @ParameterizedTest
  @FieldSource("dev.tacit.testkit.RandomTree#STRATEGIES")
  void aTreeOverAggregatesGivesOnlyItsLabels(String strategy) throws Exception {
    RandomTree tree =
        new RandomTree(
            List.of(
                new RandomTree.Feature("n", "COUNT(*)", false, r -> 6 + r.nextInt(12)),
                new RandomTree.Feature("m", "SUM(x)", false, r -> r.nextInt(12) - 6)),
            List.of("a", "b", "c"),
            4,
            strategy,
            new Random(SEED),
            new Random(SEED));
    service.models.put("m", Pmml.read(tree.write(directory)));
    for (String form :
        List.of(
            "SELECT k, @ FROM t WHERE id > 9 GROUP BY k ORDER BY k",
            "SELECT k FROM t GROUP BY k HAVING @ <> 'b' ORDER BY k")) {
      String sql = form.replace("@", "PREDICT(m, COUNT(*), SUM(x))");
      Answers.check(reference, form.replace("@", tree.sql), service.query(sql));
      assertThat(service.inputs).hasSize(1);
      assertThat(service.planned.get(0).rounds().get(0).measures())
          .extracting(Measure::role)
          .doesNotContain(Role.AGGREGATE);
      assertThat(service.explain(sql).steps().get(0).clientLearns().get(0))
          .startsWith("only ")
          .contains("the service decides in the same round");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k FROM t GROUP BY k HAVING SUM(big) > 1500000 ORDER BY k",
        "SELECT k, SUM(big) FROM t WHERE id > 3 GROUP BY k HAVING COUNT(*) > 10 ORDER BY k",
        "SELECT k FROM t GROUP BY k HAVING AVG(w) > 3 ORDER BY k",
        "SELECT k FROM t GROUP BY k HAVING SUM(w) > 3 * COUNT(*) ORDER BY k",
        "SELECT k, MAX(w) FROM t GROUP BY k HAVING COUNT(*) > 10 ORDER BY k",
        "SELECT k FROM t GROUP BY k HAVING COUNT(DISTINCT w) > 6 ORDER BY k",
        "SELECT k FROM t GROUP BY k HAVING COUNT(*) > (SELECT COUNT(*) FROM t) / 20 ORDER BY k",
        "SELECT k FROM t GROUP BY k HAVING COUNT(*) > 10 AND k IN (SELECT k FROM t GROUP BY k"
            + " HAVING COUNT(*) < 18) ORDER BY k",
      })
  void whatDoesNotFitIsDecidedByTheClient(String sql) throws SQLException {
    Answers.check(reference, sql, service.query(sql));
    assertThat(service.planned).allMatch(plan -> plan.gate() == null);
    assertThat(service.explain(sql).steps())
        .flatMap(Explanation.Step::clientLearns)
        .anyMatch(fact -> fact.contains("before HAVING"));
  }

  @ParameterizedTest
  @CsvSource({"32767, true", "32768, false", "-16383, true", "-16384, false"})
  void theRangeEndsWhereThePolynomialDoes(int sum, boolean gated) throws SQLException {
    load("FROM (VALUES (1, " + sum + "), (2, 0)) v(k, x)");
    for (int threshold : new int[] {sum - 1, sum, -sum}) {
      String sql =
          "SELECT k FROM t "
              + (threshold == sum ? "" : "WHERE k > 0")
              + " GROUP BY k HAVING SUM(x) > "
              + threshold
              + " ORDER BY k";
      Answers.check(reference, sql, service.query(sql));
      assertThat(service.planned.get(0).gate() != null).isEqualTo(gated);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"size\":\\d+,?(?=}],\"tab) | \"size\":0",
        "\"low\":0 | \"low\":2000000000",
        "65537 | 12289",
        "VERDICT | VALUE"
      })
  void aPlanWithABadGateIsRefusedBeforeAnySecretMeetsIt(String part, String tampered) {
    service.tamper = json -> json.replaceFirst(part, tampered);
    assertThatThrownBy(
            () -> service.query("SELECT k FROM t WHERE w > 0 GROUP BY k HAVING COUNT(*) > 9"))
        .extracting("code")
        .isEqualTo(ErrorCode.BAD_REPLY);
    assertThat(service.inputs).isEmpty();
  }

  /** Each group's measures come back times its count, or its verdict, which is the second. */
  @ParameterizedTest
  @CsvSource({"true, AGGREGATE", "true, KEY", "false, KEY"})
  void aMeasureThatIsNoMultipleOfItsFactorIsRefused(boolean gated, Role role) throws SQLException {
    load("SELECT i % 23 AS k, i % 23 * 1000003 AS far, i % 23 * 0.5 - 6 AS x FROM range(69) r(i)");
    String sql =
        "SELECT far, k, SUM(x), CASE WHEN COUNT(*) > 1 THEN 'many' ELSE 'one' END FROM t "
            + (gated ? "GROUP BY far, k HAVING COUNT(*) > 0" : "WHERE k >= 0 GROUP BY far, k")
            + " ORDER BY k";
    assertThat(Answers.check(reference, sql, service.query(sql))).hasSize(23);
    assertThat(service.planned.get(0).gate() != null).isEqualTo(gated);
    Round round = service.planned.get(0).rounds().get(0);
    int[] measures =
        IntStream.range(0, round.measures().size())
            .filter(measure -> round.measures().get(measure).role() == role)
            .toArray();
    Random random = new Random(SEED);
    for (int i = 0; i < 8; i++) {
      int measure = measures[random.nextInt(measures.length)];
      int group = random.nextInt(23);
      service.forge = outputs -> addOne(outputs, round, measure, group);
      assertThatThrownBy(() -> service.query(sql))
          .extracting("code")
          .isEqualTo(ErrorCode.CORRUPT_REPLY);
    }
  }

  private static void addOne(List<List<long[]>> outputs, Round round, int measure, int group) {
    Layout layout = round.layout();
    int share = INSECURE_RING.slots() / layout.fold();
    int[] groups = layout.groupOfColumn();
    int at =
        IntStream.range(0, layout.blocks() * share)
            .filter(slot -> groups[layout.column(slot / share, slot % share)] == group)
            .findFirst()
            .orElseThrow();
    for (int modulus = 0; modulus < round.measures().get(measure).moduli(); modulus++) {
      int index = Round.measuresAt(round.measures(), modulus).indexOf(measure);
      long[] slots =
          outputs.get(modulus).get(at / share * round.outputsAt(modulus) + index / layout.fold());
      slots[index % layout.fold() * share + at % share]++;
    }
  }

  @Test
  void aBadRequestForAGateIsRefused() {
    for (Gate.Request bad :
        List.of(
            new Gate.Request(List.of(), List.of(), 2, List.of()),
            new Gate.Request(List.of(1), List.of(), 2, List.of()),
            new Gate.Request(List.of(0, 0), List.of(), 2, List.of()),
            new Gate.Request(List.of(0), List.of(), 0, List.of()),
            new Gate.Request(List.of(0), List.of(), 3, List.of()),
            new Gate.Request(List.of(0), List.of(), 8192, List.of()),
            new Gate.Request(List.of(0), List.of(), 2, List.of(-1)),
            new Gate.Request(null, List.of(), 2, null))) {
      assertThatThrownBy(
              () ->
                  service.plan(
                      new PlanRequest(Plan.VERSION, "SELECT COUNT(*) FROM t", Map.of(), null, bad),
                      new Activity()))
          .extracting("code")
          .isEqualTo(ErrorCode.BAD_REQUEST);
    }
  }

  private void load(String query) throws SQLException {
    service.load("t", Answers.table(reference, directory, "t", query), FileOptions.DEFAULT);
  }
}
