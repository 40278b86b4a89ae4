package dev.tacit.service.query;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.access.Audit;
import dev.tacit.service.access.Caller;
import dev.tacit.service.key.EvaluationKeys;
import dev.tacit.service.key.KeySet;
import dev.tacit.service.plan.PlanOutline;
import dev.tacit.service.plan.Plans;
import dev.tacit.service.web.Bodies;
import java.util.List;
import java.util.TreeSet;
import org.springframework.stereotype.Component;

/** Checks and opens the rounds of plans on public tables. */
@Component
class RoundWork {
  private final Plans plans;
  private final EvaluationKeys keys;
  private final Executor executor;
  private final Audit audit;

  RoundWork(Plans plans, EvaluationKeys keys, Executor executor, Audit audit) {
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
            audit.ran(
                caller,
                "query",
                String.join(", ", new TreeSet<>(outline.request().tables().keySet())),
                outline.request().template()));
  }

  /** Checks the plan again, since a grant may have been revoked while the job waited. */
  Executor.Execution open(Ticket ticket, byte[] body) {
    Ticket.Target target = ticket.target();
    String plan = requireNonNull(target.plan());
    PlanOutline.Step round = plans.outline(ticket.tenant(), plan).rounds().get(target.round());
    List<Program> programs = plans.programs(ticket.tenant(), plan, target.round());
    return keys.using(
        keySet(ticket.caller(), target, round),
        round.keys(),
        held ->
            executor.prepare(programs, ticket.request(held, Bundle.read(body, round.inputs()))));
  }

  private static KeySet keySet(Caller caller, Ticket.Target target, PlanOutline.Step round) {
    return new KeySet(
        caller, Ring.builtIn(round.ring()).orElseThrow(), requireNonNull(target.key()));
  }
}
