package dev.tacit.sdk.query;

import dev.tacit.planner.split.Query;
import dev.tacit.planner.split.Step;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.Explanation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Says what a query would send, cost and disclose. */
final class Explainer {
  private Explainer() {}

  static Explanation explain(Query query, List<Plan> plans, Backend backend) {
    List<Explanation.Step> steps = new ArrayList<>();
    Map<String, Long> keys = new HashMap<>();
    for (int i = 0; i < plans.size(); i++) {
      List<Explanation.Round> rounds = new ArrayList<>();
      for (Round round : plans.get(i).rounds()) {
        Ring ring = backend.ring(round.ring()).orElseThrow();
        round.keys().forEach(purpose -> keys.put(ring.name() + purpose, ring.keyBytes(purpose)));
        rounds.add(
            new Explanation.Round(
                round.strategy().name().toLowerCase(Locale.ROOT),
                ring.name(),
                round.depth(),
                round.moduli().size(),
                round.cpuSeconds(),
                round.requestBytes(ring),
                round.replyBytes(ring)));
      }
      Step step = query.steps().get(i);
      steps.add(
          new Explanation.Step(
              step.template(),
              rounds,
              Json.write(plans.get(i)).length,
              disclosures(step, plans.get(i))));
    }
    return new Explanation(steps, keys.values().stream().mapToLong(Long::longValue).sum(), false);
  }

  private static List<String> disclosures(Step step, Plan plan) {
    Set<String> learned = new LinkedHashSet<>();
    String where =
        step.keys().isEmpty()
            ? "the matching rows"
            : "the matching rows of each ("
                + String.join(", ", step.keys())
                + "), before HAVING and LIMIT";
    Plan.Descent descent = plan.descent();
    if (descent == null) {
      learned.add(
          step.parts().stream().map(Step.Part::sql).collect(Collectors.joining(", "))
              + " over "
              + where);
    } else {
      String operand = step.parts().get(0).sql();
      learned.add(
          "for "
              + operand
              + ": up to "
              + descent.radix()
              + " counts a round over "
              + where
              + ", by rank among the distinct values; the last round gives the matching values"
              + " among "
              + descent.radix()
              + " neighbouring ones");
      learned.add(describe(descent.values(), "the argument of " + operand));
    }
    for (int i = 0; i < step.keys().size(); i++) {
      learned.add(describe(plan.keys().get(i), step.keys().get(i)));
    }
    if (!step.keys().isEmpty()) {
      learned.add("that there are at most " + plan.groups() + " groups");
    }
    for (Round round : plan.rounds()) {
      round.tabulations().stream()
          .flatMap(tabulation -> tabulation.formula().leaves())
          .flatMap(Formula.Leaf::atoms)
          .filter(atom -> atom.parameter() != Atom.DESCENT)
          .forEach(
              atom ->
                  learned.add(
                      describe(
                          round.dimensions().get(atom.dimension()),
                          step.parameters().get(atom.parameter() - 1).operand())));
      if (!round.layout().widths().isEmpty()) {
        learned.add("roughly how many combinations of the compared values each group has");
      }
      if (round.measures().stream().anyMatch(measure -> measure.role() == Measure.Role.FAULTS)) {
        learned.add("how many matching rows divide by zero or overflow a cast");
      }
    }
    return List.copyOf(learned);
  }

  private static String describe(Domain domain, String subject) {
    String nulls = domain.nullable() ? ", and that it has NULLs" : "";
    if (domain instanceof Domain.Hashed hashed) {
      return hashed.table() == null
          ? "about how many distinct values " + subject + " has" + nulls
          : "salted hashes of the " + domain.size() + " distinct values of " + subject + nulls;
    }
    return (domain instanceof Domain.Range
            ? "the least value, the greatest and the spacing of "
            : "the " + domain.size() + " distinct values of ")
        + subject
        + nulls;
  }
}
