package dev.tacit.sdk.query;

import dev.tacit.planner.algebra.Evaluator;
import dev.tacit.planner.algebra.OrderStatistic;
import dev.tacit.planner.algebra.Secret;
import dev.tacit.planner.circuit.Costs;
import dev.tacit.planner.split.Query;
import dev.tacit.planner.split.Step;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.Explanation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step on public tables, with the plan that the service made for it. */
record PublicStep(
    Query query, Step step, Plan plan, int maxRows, Backend backend, Activity activity)
    implements StepRun {
  /** The rounds in order. Each place of an order statistic descends by itself. */
  List<Round> schedule() {
    List<Round> rounds = new ArrayList<>(plan.rounds());
    int descents =
        step.ranked()
            ? step.parts().stream().mapToInt(part -> OrderStatistic.places(part.kind())).sum()
            : 1;
    for (int i = 1; i < descents; i++) {
      rounds.addAll(plan.rounds().subList(1, plan.rounds().size()));
    }
    return rounds;
  }

  Ring ring(Round round) {
    return backend.ring(round.ring()).orElseThrow();
  }

  @Override
  public int rounds() {
    return schedule().size();
  }

  @Override
  public Stream<String> keys() {
    return plan.rounds().stream().map(backend::keyId);
  }

  @Override
  public long mostRows() {
    return step.rowCap(maxRows).orElseGet(plan::groups);
  }

  @Override
  public void uploadKeys() {
    plan.rounds().forEach(round -> backend.uploadKeys(round, activity));
  }

  @Override
  public Explanation.Step explain(Map<String, Long> keys) {
    List<Explanation.Round> rounds = new ArrayList<>();
    for (Round round : schedule()) {
      Ring ring = ring(round);
      round.keys().forEach(purpose -> keys.put(ring.name() + purpose, ring.keyBytes(purpose)));
      rounds.add(
          new Explanation.Round(
              round.measures().get(0).role() == Measure.Role.WORD
                  ? "fetch"
                  : plan.gate() != null ? "gate" : round.strategy().name().toLowerCase(Locale.ROOT),
              ring.name(),
              round.depth(),
              round.moduli().size(),
              round.cpuSeconds()
                  + Costs.exchange(round.requestBytes(ring) + round.replyBytes(ring)),
              round.requestBytes(ring),
              round.replyBytes(ring)));
    }
    return new Explanation.Step(
        step.template(),
        rounds,
        Json.write(plan).length,
        new Explainer(query, step, plan).disclosures(maxRows));
  }

  @Override
  public Supplier<List<List<@Nullable Object>>> exchange(
      IntFunction<Secret> secrets, Deferred deferred) {
    Rounds rounds =
        new Rounds(
            plan,
            step.parameters().stream()
                .map(parameter -> secrets.apply(parameter.match().secret()))
                .toList(),
            backend,
            deferred,
            activity);
    if (step.rows() != null) {
      return new RowsRun(step, rounds, step.rows().taken(maxRows, secrets), deferred)::rows;
    }
    if (plan.gate() != null) {
      return new GateRun(step, rounds, secrets)::rows;
    }
    List<OrderStatistic> statistics =
        step.parts().stream()
            .filter(part -> step.ranked())
            .map(part -> new OrderStatistic(part.aggregate(), new Evaluator(secrets)))
            .toList();
    return new GroupsRun(step, rounds, statistics)::rows;
  }
}
