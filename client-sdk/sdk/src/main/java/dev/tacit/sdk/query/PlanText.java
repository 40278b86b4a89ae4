package dev.tacit.sdk.query;

import dev.tacit.protocol.plan.Explained;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sql.optimizer.Optimized;
import dev.tacit.sql.split.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;

/** Writes what the optimizer did with a query. */
final class PlanText {
  private PlanText() {}

  static String of(Query query, List<StepRun> steps) {
    StringBuilder text = new StringBuilder("Query\n");
    append(text, Optimized.text(query.optimized().plan()), query.optimized().rules());
    for (int i = 0; i < steps.size(); i++) {
      Explained explained = steps.get(i).optimization();
      for (int round = 0; round < explained.rounds().size(); round++) {
        text.append("Step ")
            .append(i + 1)
            .append(explained.rounds().size() == 1 ? "" : ", part " + (round + 1))
            .append('\n');
        append(text, explained.rounds().get(round).plan(), explained.rounds().get(round).rules());
      }
      int depth =
          steps.get(i).explain(new HashMap<>()).exchanges().stream()
              .mapToInt(ExplainedStep.Exchange::depth)
              .max()
              .orElse(0);
      text.append("Depth of step ")
          .append(i + 1)
          .append(": ")
          .append(Objects.toString(explained.depthWithoutRules(), "no plan"))
          .append(" before the depth rules, ")
          .append(depth)
          .append(" after\n");
    }
    return text.toString();
  }

  private static void append(StringBuilder text, String plan, List<String> rules) {
    text.append(plan.indent(2))
        .append("  Rules: ")
        .append(rules.isEmpty() ? "none" : String.join(", ", rules))
        .append('\n');
  }
}
