package dev.tacit.testkit.cube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.PlannerOptions.Tuning;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.RandomQuery;
import dev.tacit.testkit.RandomTable;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random tables and queries through the whole planner and client, against DuckDB. */
class InterpretedDifferentialTest {
  private static final List<Integer> SIZES = List.of(0, 1, 15, 31, 32, 33, 50, 64, 65, 100);
  private static final int TABLES = SIZES.size() * Integer.getInteger("tacit.rounds", 1);
  private static final int QUERIES_PER_TABLE = 20;

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void agreesWithAPlainDatabase(Strategy strategy) throws Exception {
    Random random = new Random(Long.getLong("tacit.seed", 1) * 31 + strategy.name().length());
    int answered = 0;
    int nonTrivial = 0;
    try (InterpretedService service = new InterpretedService(directory);
        PlainDatabase reference = new PlainDatabase()) {
      // With this optimizer, DuckDB 2.0.0 gets some sums over outer joins wrong.
      reference.execute("SET disabled_optimizers = 'statistics_propagation'");
      for (int round = 0; round < TABLES; round++) {
        RandomTable facts = new RandomTable("f", SIZES.get(round % SIZES.size()), random);
        for (RandomTable table : List.of(facts, new RandomTable("d", random.nextInt(8), random))) {
          table.copyTo(reference);
          service.load(table.name, table.write(directory), RandomTable.TYPED);
        }
        for (int i = 0; i < QUERIES_PER_TABLE; i++) {
          boolean dense = strategy == Strategy.DENSE;
          String sql =
              new RandomQuery(random, facts, dense ? 2 : 4).sql(random.nextInt(dense ? 3 : 4));
          service.options = options(strategy, random);
          QueryResult answer = answer(service, sql);
          if (answer != null) {
            List<List<Object>> expected = reference.query(sql);
            assertThat(PlainDatabase.matches(expected, answer))
                .as(
                    "%s%n%s%nexpected %s%nactual %s",
                    sql, service.options, expected, Answers.rows(answer))
                .isTrue();
            assertThat(service.planned.stream().flatMap(plan -> plan.rounds().stream()))
                .allMatch(r -> r.strategy() == strategy);
            answered++;
            nonTrivial +=
                expected.stream()
                        .flatMap(List::stream)
                        .anyMatch(value -> value != null && !value.toString().equals("0"))
                    ? 1
                    : 0;
          }
        }
      }
    }
    assertThat(answered).isGreaterThan(TABLES * QUERIES_PER_TABLE * 5 / 6);
    assertThat(nonTrivial).isGreaterThan(answered / 3);
  }

  /** A forced strategy may refuse a query for its size, and for nothing else. */
  private static QueryResult answer(InterpretedService service, String sql) {
    try {
      return service.query(sql);
    } catch (RuntimeException e) {
      if (e instanceof TacitException refusal && refusal.code() == ErrorCode.LIMIT_EXCEEDED) {
        return null;
      }
      throw new AssertionError(sql + "\n" + service.options, e);
    }
  }

  private static PlannerOptions options(Strategy strategy, Random random) {
    List<String> off =
        Stream.of("BoundsAsSubtraction", "EvaluateIndependently", "MaskGroupsLate")
            .filter(rule -> random.nextInt(5) == 0)
            .toList();
    Set<Tuning> tunings =
        Arrays.stream(Tuning.values())
            .filter(tuning -> random.nextInt(5) > 0)
            .collect(Collectors.toSet());
    int odds = strategy == Strategy.DENSE ? 12 : 3;
    return new PlannerOptions(
        InterpretedService.INSECURE.rings(),
        Set.of(strategy),
        tunings,
        Optimizer.ALL_RULES.without(off),
        random.nextInt(odds) == 0 ? 0 : 4096,
        random.nextInt(2 * odds) == 0 ? 0 : Limits.DICTIONARY_BYTES,
        2 + random.nextInt(12),
        new SecureRandom());
  }
}
