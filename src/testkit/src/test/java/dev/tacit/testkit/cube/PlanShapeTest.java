package dev.tacit.testkit.cube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.files.FileOptions;
import dev.tacit.planner.cube.Coded;
import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Domains;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.PlannerOptions.Tuning;
import dev.tacit.planner.cube.dense.DenseSearch;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.testkit.InterpretedService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the planner chooses on the real rings, what each rule gains, and what it refuses. */
class PlanShapeTest {
  @TempDir static Path directory;
  private static InterpretedService service;

  @BeforeAll
  static void load() throws Exception {
    Random random = new Random(9);
    String rows =
        IntStream.range(0, 30_000)
            .mapToObj(
                i ->
                    "%d,%d,%d,%d,%d,%d,name%d"
                        .formatted(
                            random.nextInt(2000),
                            random.nextInt(500),
                            random.nextInt(10),
                            random.nextInt(3_000_000),
                            random.nextLong() >>> 24,
                            random.nextLong() >>> 2,
                            i % 9000))
            .collect(Collectors.joining("\n", "a,b,c,million,wide,wider,name\n", "\n"));
    service = new InterpretedService(directory);
    service.load("t", Files.writeString(directory.resolve("t.csv"), rows), FileOptions.DEFAULT);
  }

  @AfterAll
  static void stop() throws SQLException {
    service.close();
  }

  private static Round plan(PlannerOptions options, String sql) {
    service.options = options;
    service.explain(sql);
    return service.planned.get(service.planned.size() - 1).rounds().get(0);
  }

  private static PlannerOptions without(Tuning tuning, Strategy strategy) {
    return PlannerOptions.DEFAULT.only(strategy).without(tuning);
  }

  private static PlannerOptions without(String rule, PlannerOptions options) {
    return options.with(Optimizer.ALL_RULES.without(List.of(rule)));
  }

  private static String count(String condition) {
    return "SELECT COUNT(*) FROM t WHERE " + condition;
  }

  @Test
  void costChoosesTheStrategyAndTheSmallestRing() {
    assertThat(plan(PlannerOptions.DEFAULT, count("a < 5")))
        .extracting(Round::strategy, Round::ring, Round::depth)
        .containsExactly(Strategy.DENSE, "n13-128", 1);
    assertThat(plan(PlannerOptions.DEFAULT, count("a < 5 AND b > 3")))
        .extracting(Round::strategy, Round::ring, Round::depth)
        .containsExactly(Strategy.DENSE, "n13-128", 2);
    assertThat(plan(PlannerOptions.DEFAULT, count("wide < 5")))
        .extracting(Round::strategy, Round::ring)
        .containsExactly(Strategy.SPARSE, "n14-128");
  }

  @Test
  void eachRuleMakesItsPlanShallowerSmallerOrFaster() {
    PlannerOptions sparse = PlannerOptions.DEFAULT.only(Strategy.SPARSE);
    String range = count("wide BETWEEN 1 AND 2");
    assertThat(plan(sparse, range).cpuSeconds())
        .isLessThan(plan(without("BoundsAsSubtraction", sparse), range).cpuSeconds());
    String chain =
        count("c = 1 AND c + c = 1 AND c * c = 1 AND -c = 1 AND ABS(c) = 1 AND c - c = 1");
    assertThat(plan(sparse, chain).depth())
        .isEqualTo(5)
        .isLessThan(
            plan(
                    without("EvaluateIndependently", without(Tuning.JOIN_AXES, Strategy.SPARSE)),
                    chain)
                .depth());
    String pattern = count("name LIKE 'x%' AND c = 1");
    PlannerOptions anySeat = without(Tuning.SEAT_BY_VALUE, Strategy.SPARSE);
    double neither = plan(anySeat.without(Tuning.ROUTE_LOOKUPS), pattern).cpuSeconds();
    assertThat(plan(sparse, pattern).cpuSeconds()).isLessThan(neither / 3);
    assertThat(plan(anySeat, pattern).cpuSeconds()).isLessThan(neither / 2);
    String sums = "SELECT c, COUNT(*), SUM(a), SUM(b), SUM(c) FROM t WHERE b = 1 GROUP BY c";
    assertThat(plan(sparse, sums).outputsAt(0)).isEqualTo(1);
    assertThat(plan(without(Tuning.HYBRID_REDUCTION, Strategy.SPARSE), sums).outputsAt(0))
        .isEqualTo(4);
    String wide = count("million < 5");
    assertThat(plan(PlannerOptions.DEFAULT.only(Strategy.DENSE), wide).inputs().size())
        .isLessThan(
            plan(without(Tuning.SPLIT_WIDE_DIMENSION, Strategy.DENSE), wide).inputs().size() / 5);
  }

  @Test
  void joinedAxesAndLateMasksSaveDepthAndWork() {
    PlannerOptions sparse = PlannerOptions.DEFAULT.only(Strategy.SPARSE);
    String small = count("c = 1 AND c * c = 1 AND -c = 1");
    assertThat(plan(sparse, small).depth())
        .isLessThan(plan(without(Tuning.JOIN_AXES, Strategy.SPARSE), small).depth());
    String byKey =
        "SELECT b, COUNT(*) FROM t WHERE b * 3 < 9 AND b % PUBLIC(70) = 1 AND a < 5 GROUP BY b";
    assertThat(plan(PlannerOptions.DEFAULT.only(Strategy.DENSE), byKey).cpuSeconds())
        .isLessThan(
            plan(without("MaskGroupsLate", PlannerOptions.DEFAULT.only(Strategy.DENSE)), byKey)
                .cpuSeconds());
  }

  @Test
  void equalityOnTextSendsHashesAndNotValues() {
    assertThat(
            new String(
                Json.write(plan(PlannerOptions.DEFAULT, count("name IN ('a', 'b')"))), UTF_8))
        .contains("Hashed")
        .doesNotContain("name8999");
    assertThat(new String(Json.write(plan(PlannerOptions.DEFAULT, count("name LIKE 'a%'"))), UTF_8))
        .contains("name8999");
  }

  @Test
  void sumsGetAsManyModuliAsTheirBoundNeeds() {
    Round round = plan(PlannerOptions.DEFAULT, "SELECT COUNT(*), SUM(wider) FROM t WHERE c = 1");
    double bits =
        round.moduli().stream().mapToDouble(t -> Math.log((double) t) / Math.log(2)).sum();
    assertThat(round.measures().get(0).moduli()).isEqualTo(1);
    // 30,000 values of about 2^61, and a sign.
    assertThat(bits).isBetween(76.8, 76.9 + 32);
  }

  @Test
  void plansPastTheNoiseBudgetOrALimitAreRefused() {
    PlannerOptions smallRing =
        new PlannerOptions(
            Ring.BUILT_IN.subList(0, 1),
            Set.of(Strategy.values()),
            Set.of(Tuning.values()),
            Optimizer.ALL_RULES,
            4096,
            0,
            256,
            new SecureRandom());
    assertThatThrownBy(() -> plan(smallRing, count("wide < 5")))
        .hasMessageContaining("has depth")
        .hasMessageContaining("PUBLIC");
    PlannerOptions largeKeys =
        new PlannerOptions(
            List.of(Ring.of("insecure-n16", 16, 47, 30, 48, 1)),
            smallRing.strategies(),
            smallRing.tunings(),
            Optimizer.ALL_RULES,
            4096,
            0,
            256,
            new SecureRandom());
    assertThatThrownBy(() -> plan(largeKeys, count("wide < 5")))
        .hasMessageContaining("the limit is");
  }

  @Test
  void aCubeThatIsFarTooLargeIsRefused() {

    assertThatThrownBy(
            () ->
                plan(
                    PlannerOptions.DEFAULT,
                    "SELECT COUNT(*) FROM t, t u WHERE u.a < PUBLIC(60) AND t.wider < 5 AND u.wide"
                        + " < 5 AND t.name = 'x' AND u.name = 'y'"))
        .hasMessageContainingAll("combinations", "PUBLIC");
  }

  @Test
  void dictionariesCountInEveryRoundThatHasThemAndByTheirBytes() {
    Domain texts = new Domain.Dictionary(DataType.TEXT, List.of("é".repeat(25_000_000)), false);
    Domains.requireSendable(Collections.nCopies(6, texts).stream());
    assertThatThrownBy(() -> Domains.requireSendable(Collections.nCopies(8, texts).stream()))
        .hasMessageContainingAll("need 400 MB", "SUBSTRING");
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1.1e6, 2e7})
  void aModulusThatIsTooSmallDoesNotHideWiderOnes(double least) {
    Coded flag = Coded.numbers(LongStream.range(0, 4), 4);
    Cube cube =
        new Cube(
            List.of(flag),
            new Condition.And(List.of(new Condition.IsTrue(0))),
            1,
            new int[4],
            List.of(new Cube.Fact(Measure.Role.AGGREGATE, (cell, modulus) -> 1, 1e10)));
    Design design = new DenseSearch(cube, Ring.BUILT_IN.get(0), Set.of(), 0).designs().get(0);
    assertThat(
            new Pricing(cube.facts(), List.of(flag.domain()), design).offersAbove(least).toList())
        .isNotEmpty()
        .allMatch(offer -> Collections.min(offer.scheduled().round().moduli()) > least);
  }

  @Test
  void tablesThatDoNotFitInMemoryTogetherAreMadeInEachChunk() {
    String list =
        IntStream.range(0, 100).mapToObj(Integer::toString).collect(Collectors.joining(", "));
    plan(PlannerOptions.DEFAULT, count("wider IN (" + list + ")"));
    assertThat(service.programs(0, 0).get(0).circuit().nodes())
        .anyMatch(node -> node.op() == Op.EACH);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a < 5         | n13-128             | insecure-n5",
        "a < 5         | \"step\":1          | \"step\":0",
        "a < 5         | \"parameter\":1     | \"parameter\":2",
        "a < 5         | \"LESS\"            | \"LIKE\"",
        "a < 5         | \"INTEGER\"         | \"TEXT\"",
        "a < 5         | \"blocks\":1        | \"blocks\":100000",
        "name > 'x'    | \"name10\"          | \"zzz\"",
        "name > 'x'    | \"name10\"          | null",
        "name = 'x'    | \"table\":\"        | \"table\":\"!!!!",
      })
  void clientRefusesAPlanThatCouldFailForSomeSecretsOnly(
      String condition, String honest, String forged) {
    service.options = PlannerOptions.DEFAULT;
    service.tamper = json -> json.replace(honest, forged);
    try {
      assertThat(
              catchThrowableOfType(TacitException.class, () -> service.query(count(condition)))
                  .code())
          .isEqualTo(ErrorCode.BAD_REPLY);
      assertThat(service.inputs).isEmpty();
    } finally {
      service.tamper = UnaryOperator.identity();
    }
  }
}
