package dev.tacit.testkit.rule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.query.QueryRunner;
import dev.tacit.sql.optimizer.Optimized;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.testkit.FormTables;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.RandomForm;
import dev.tacit.testkit.RandomTable;
import dev.tacit.testkit.SqlScript;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * No constant changes a plan: with other constants, the same rules fire and each gives the same
 * result.
 */
class RuleSecrecyTest {
  private static final long SEED = Long.getLong("tacit.seed", 1);
  private static final Pattern NUMBER = Pattern.compile("(?<![\\w.])\\d+(?![\\w.])");

  @TempDir Path directory;

  /**
   * What the client's rules make of a query, and then the templates. The service gets nothing else.
   */
  private static List<String> trace(String sql, Function<Optimizer, QueryRunner> runner) {
    List<String> trace = new ArrayList<>();
    // Calcite numbers the nodes of all plans in one series.
    Optimizer watched =
        new Optimizer(
            Set.of(),
            (rule, result) ->
                trace.add(rule + "\n" + Optimized.text(result).replaceAll("#\\d+", "#")));
    try {
      runner
          .apply(watched)
          .explain(sql, List.of(), PathOptions.DEFAULT)
          .steps()
          .forEach(step -> trace.add(step.template()));
    } catch (TacitException refusal) {
      assertThat(refusal.code()).as(sql).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }
    return trace;
  }

  @Test
  void inTheCaseOfEachRule() throws Exception {
    Random random = new Random(SEED);
    try (RuleCases cases = new RuleCases(directory)) {
      for (SqlScript script : cases.golden.cases()) {
        if (RuleCases.rule(script) == null) {
          cases.prepare(script);
          continue;
        }
        Function<Optimizer, QueryRunner> runner =
            watched -> cases.runner(script, watched, Optimizer.ALL_RULES);
        List<String> written = trace(script.sql(), runner);
        assertThat(NUMBER.matcher(script.sql()).find() || script.sql().contains("'"))
            .as("a constant in " + script.sql())
            .isTrue();
        // Few values make constants equal, ranges empty and factors zero, which a simplifier would
        // use.
        for (int bound : List.of(1, 2, 3, 1_000_000)) {
          String other =
              NUMBER
                  .matcher(script.sql())
                  .replaceAll(number -> Integer.toString(random.nextInt(bound)))
                  .replaceAll("'\\w+'", "'" + random.nextInt(bound) + "'");
          assertThat(trace(other, runner)).as(other).isEqualTo(written);
        }
      }
    }
  }

  @Test
  void inRandomQueriesOnBothKindsOfTable() throws Exception {
    Random random = new Random(SEED);
    InterpretedStore store = new InterpretedStore();
    Set<String> fired = new HashSet<>();
    try (InterpretedService service = new InterpretedService(directory)) {
      FormTables tables =
          FormTables.of(
              new RandomTable("f", 6, random),
              new RandomTable("d", 3, random),
              directory,
              (name, file) -> {
                service.load(name, file, RandomTable.TYPED);
                store.load(name, file, RandomTable.TYPED, LoadMode.CREATE, Map.of());
              });
      List<Function<Optimizer, QueryRunner>> runners =
          List.of(
              watched -> {
                service.optimizer = watched;
                return service.runner();
              },
              watched -> {
                store.optimizer = watched;
                return store.runner();
              });
      for (String form : RandomForm.all()) {
        for (Function<Optimizer, QueryRunner> runner : runners) {
          long shape = random.nextLong();
          List<String> first = trace(tables.sql(form, shape, random.nextLong()), runner);
          String twin = tables.sql(form, shape, random.nextLong());
          assertThat(trace(twin, runner)).as(twin).isEqualTo(first);
          first.forEach(entry -> fired.add(entry.lines().findFirst().orElseThrow()));
        }
      }
      tables.reference().close();
    }
    assertThat(fired)
        .contains(
            "JoinExtractFilterRule",
            "ExpandOuterJoin",
            "ExpandUnion",
            "IsolateMask",
            "InjectMaskLate");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "f OR (f AND x > 2)",
        "(f AND x > 2) OR (x < 1 AND f)",
        "NOT (f AND x > 2) AND (f OR x < 1)"
      })
  void whateverTypeAConstantGivesAColumn(String condition) throws Exception {
    try (InterpretedService service = new InterpretedService(directory)) {
      service.load("a", "f,x\ntrue,1\nfalse,3\n");
      Set<List<String>> templates = new HashSet<>();
      for (String constant : List.of("TRUE", "FALSE", "NULL", "'t'")) {
        service.query(
            "SELECT COUNT(*) FROM (SELECT f, x FROM a UNION ALL SELECT "
                + constant
                + ", 1) AS u WHERE "
                + condition);
        templates.add(List.copyOf(service.templates));
      }
      assertThat(templates).hasSize(1);
    }
  }
}
