package dev.tacit.testkit.rule;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.optimizer.Rule;
import dev.tacit.testkit.Golden;
import dev.tacit.testkit.SqlScript;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each rule's case: its plan, what it costs with the rule on and off, and one answer for both. */
class RuleScriptTest {
  private static final String RECORDED = "## ";

  @TempDir Path directory;

  @Test
  void eachCaseHasItsPlanDepthsAndAnswer() throws Exception {
    try (RuleCases cases = new RuleCases(directory)) {
      for (SqlScript script : cases.golden.cases()) {
        String written =
            script.lines().stream()
                .filter(line -> !line.startsWith(RECORDED))
                .collect(Collectors.joining("\n"));
        if (RuleCases.rule(script) == null) {
          cases.prepare(script);
          cases.golden.add(written, Stream.empty());
        } else {
          cases.golden.add(written, outcome(cases, script).lines().map(line -> RECORDED + line));
        }
      }
      cases.golden.check();
    }
  }

  private static String outcome(RuleCases cases, SqlScript script) {
    String rule = RuleCases.rule(script);
    Optimizer all = Optimizer.ALL_RULES;
    String plan =
        cases
            .runner(script, all, all)
            .explainPlan(
                script.sql(), List.of(), PathOptions.DEFAULT.withMaxRead(ReadLimit.NOTHING));
    assertThat(plan).as(script.sql()).contains(rule);
    String on = cost(cases, script, all);
    String off;
    try {
      off = cost(cases, script, all.without(List.of(rule)));
    } catch (TacitException refusal) {
      off = refusal.code() + " " + refusal.getMessage();
    }
    return plan + "On: " + on + "\nOff: " + off;
  }

  private static String cost(RuleCases cases, SqlScript script, Optimizer optimizer) {
    script.check(sql -> cases.rows(script, optimizer));
    List<ExplainedStep> steps =
        cases
            .runner(script, optimizer, optimizer)
            .explain(script.sql(), List.of(), PathOptions.DEFAULT.withMaxRead(ReadLimit.NOTHING))
            .steps();
    List<ExplainedStep.Exchange> rounds =
        steps.stream().flatMap(step -> step.exchanges().stream()).toList();
    return "depth %d, rounds %d%s"
        .formatted(
            rounds.stream().mapToInt(ExplainedStep.Exchange::depth).max().orElseThrow(),
            rounds.size(),
            steps.stream().map(step -> "\n  " + step.template()).collect(Collectors.joining()));
  }

  @Test
  void everyRuleHasACaseAndDrawsItsTrees() throws IOException {
    List<JavaClass> rules =
        new ClassFileImporter()
            .importPackages("dev.tacit.sql", "dev.tacit.planner").stream()
                .filter(
                    type ->
                        type.isAssignableTo(Rule.class)
                            && !type.getModifiers().contains(JavaModifier.ABSTRACT))
                .toList();
    assertThat(
            new Golden("rules")
                .cases().stream().map(RuleCases::rule).filter(Objects::nonNull).distinct())
        .containsExactlyInAnyOrderElementsOf(rules.stream().map(JavaClass::getSimpleName).toList());
    for (JavaClass rule : rules) {
      Path source =
          Path.of(
              System.getProperty("tacit.root"),
              "src",
              rule.getName().split("\\.", -1)[2],
              "src/main/java",
              rule.getName().replace('.', '/') + ".java");
      assertThat(source).content().contains(" * before: ", " * after:  ");
    }
  }
}
