package dev.tacit.sdk.cube;

import dev.tacit.circuit.Costs;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sdk.step.Pages;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.OrderStatistic;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** A step on public tables, with the plan that the service made for it. */
public record PublicStep(
    Query query,
    Step step,
    PlanRequest request,
    Plan plan,
    int maxRows,
    CubeService backend,
    Activity activity)
    implements StepRun {
  /** The rounds in order. */
  public List<Round> schedule() {
    List<Round> rounds = new ArrayList<>(plan.rounds());
    for (int i = 1; i < step.descents(); i++) {
      rounds.addAll(plan.rounds().subList(1, plan.rounds().size()));
    }
    return rounds;
  }

  public Ring ring(Round round) {
    return backend.ring(round.ring()).orElseThrow();
  }

  @Override
  public AccessPath path() {
    return AccessPath.PUBLIC;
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
  public Explained optimization() {
    Explained explained = backend.plan(request.explained(), activity).explained();
    if (explained == null) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED, "This service does not explain its plans. Upgrade it.");
    }
    return explained;
  }

  @Override
  public void uploadKeys() {
    plan.rounds().forEach(round -> backend.uploadKeys(round, activity));
  }

  @Override
  public ExplainedStep explain(Map<String, Long> keys) {
    List<ExplainedStep.Exchange> rounds = new ArrayList<>();
    for (Round round : schedule()) {
      Ring ring = ring(round);
      round.keys().forEach(purpose -> keys.put(ring.name() + purpose, ring.keyBytes(purpose)));
      rounds.add(
          new ExplainedStep.Exchange(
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
    return new ExplainedStep(
        step.template(),
        path(),
        rounds,
        Json.write(plan).length,
        new Disclosures(query, step, plan).disclosures(maxRows));
  }

  @Override
  public Pages pages(IntFunction<Secret> secrets, DeferredFailure deferred) {
    Rounds rounds =
        new Rounds(
            plan,
            step.parameters().stream()
                .map(parameter -> secrets.apply(parameter.match().secret()))
                .toList(),
            Map.of(),
            backend,
            deferred,
            activity);
    if (step.rows() != null) {
      return new RowsRun(
          step, rounds, step.rows().taken(maxRows, secrets), step.rowCap(maxRows).orElseThrow());
    }
    if (plan.gate() != null) {
      return Pages.one(() -> new GateRun(step, rounds, secrets)::rows);
    }
    List<OrderStatistic> statistics =
        step.parts().stream()
            .filter(part -> step.ranked())
            .map(part -> new OrderStatistic(part.aggregate(), new Evaluator(secrets)))
            .toList();
    if (plan.safeguard() != null) {
      RestrictionNotes.of(step).forEach(activity.privacy::note);
      return Pages.one(() -> new RestrictedRun(step, rounds, statistics)::rows);
    }
    return Pages.one(() -> new GroupsRun(step, rounds, statistics)::rows);
  }
}
