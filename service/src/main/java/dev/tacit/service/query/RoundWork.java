package dev.tacit.service.query;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.PreparedPlan;
import dev.tacit.protocol.circuit.Offsets;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Spending;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.access.Caller;
import dev.tacit.service.key.EvaluationKeys;
import dev.tacit.service.key.KeySet;
import dev.tacit.service.plan.PlanOutline;
import dev.tacit.service.plan.Plans;
import dev.tacit.service.plan.TemplateAudit;
import dev.tacit.service.store.Records;
import dev.tacit.service.table.Budgets;
import dev.tacit.service.web.Bodies;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Checks and opens the rounds of plans on public tables. */
@Component
class RoundWork {
  private final Plans plans;
  private final EvaluationKeys keys;
  private final Executor executor;
  private final TemplateAudit audit;
  private final Budgets budgets;
  private final Records records;

  RoundWork(
      Plans plans,
      EvaluationKeys keys,
      Executor executor,
      TemplateAudit audit,
      Budgets budgets,
      Records records) {
    this.budgets = budgets;
    this.records = records;
    this.plans = plans;
    this.keys = keys;
    this.executor = executor;
    this.audit = audit;
  }

  CheckedRequest offer(Submission submission, Ticket.Target target, String digest, byte[] body) {
    Caller caller = submission.caller();
    PlanOutline outline = plans.outline(caller.tenant(), requireNonNull(target.plan()));
    Bodies.require(
        target.round() >= 0 && target.round() < outline.rounds().size(),
        "The plan has no such round. Give one from 0 to " + (outline.rounds().size() - 1) + ".");
    PlanOutline.Step round = outline.rounds().get(target.round());
    long limit = Bundle.size(round.inputs(), round.requestBytes());
    if (body.length > limit) {
      throw Bodies.tooLarge(limit, "this round");
    }
    Bundle.read(body, round.inputs());
    keys.require(keySet(caller, target, round), round.keys());
    return new CheckedRequest(
        submission.ticket(
            target,
            digest,
            new Ticket.Cost(body.length + round.replyBytes(), round.memory(), round.cpuSeconds())),
        outline.replica(),
        () ->
            records.atomically(
                () -> {
                  Optional<Spending> spent =
                      Optional.ofNullable(outline.charge())
                          .flatMap(
                              charge ->
                                  budgets.spend(
                                      caller.tenant(), charge.table(), charge.noise(), digest));
                  audit.record(caller, "query", outline.request(), spent.orElse(null));
                }));
  }

  /** Checks the plan again, since a grant may have been revoked while the job waited. */
  Executor.Execution open(Ticket ticket, byte[] body) {
    Ticket.Target target = ticket.target();
    String plan = requireNonNull(target.plan());
    PlanOutline outline = plans.outline(ticket.tenant(), plan);
    PlanOutline.Step round = outline.rounds().get(target.round());
    PreparedPlan prepared = plans.prepared(ticket.tenant(), plan);
    Budgets.Paid paid =
        outline.charge() == null ? null : budgets.paid(ticket.tenant(), ticket.digest());
    Executor.Execution execution =
        keys.using(
            keySet(ticket.caller(), target, round),
            round.keys(),
            held ->
                executor.prepare(
                    prepared.programs().get(target.round()),
                    ticket.request(
                        held,
                        Bundle.read(body, round.inputs()),
                        paid == null ? Offsets.NONE : prepared.noise(paid.seed()))));
    return paid == null ? execution : new WithReceipt(execution, paid.spending());
  }

  /** Its reply ends with what it has cost. */
  private record WithReceipt(Executor.Execution round, Spending spending)
      implements Executor.Execution {
    @Override
    public List<byte[]> run(DoubleConsumer progress) {
      return Stream.concat(round.run(progress).stream(), Stream.of(Json.write(spending))).toList();
    }

    @Override
    public void close() {
      round.close();
    }
  }

  private static KeySet keySet(Caller caller, Ticket.Target target, PlanOutline.Step round) {
    return new KeySet(
        caller, Ring.builtIn(round.ring()).orElseThrow(), requireNonNull(target.key()));
  }
}
