package dev.tacit.sdk.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Round;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sql.algebra.Secret;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/**
 * Runs the rounds of one plan with one step's secrets.
 *
 * @param tabulated the values of those leaves that no parameter gives
 */
public record Rounds(
    Plan plan,
    List<Secret> parameters,
    Map<Formula.Leaf, int[]> tabulated,
    RoundExchange backend,
    DeferredFailure deferred,
    Activity activity) {
  /** To choose the next digit of a descent. */
  private static final long NANOS_PER_RESULT = 100;

  /**
   * {@code chosen} and {@code high} are the codes of what the client chose after the round before.
   */
  public Reply run(int index, List<BigInteger> chosen, List<BigInteger> high) {
    return run(index, chosen, high, RoundInputs.Supplied.NONE);
  }

  private Reply run(
      int index, List<BigInteger> chosen, List<BigInteger> high, RoundInputs.Supplied tables) {
    activity.checkWanted();
    Round round = plan.rounds().get(index);
    if (index > 0) {
      activity.pacer.allow(round.layout().groups(), NANOS_PER_RESULT);
    }
    Map<Integer, Secret> choices =
        Map.of(Atom.CHOSEN, Secret.ofCodes(chosen), Atom.CHOSEN_HIGH, Secret.ofCodes(high));
    List<int[]> inputs =
        RoundInputs.inputs(
            round,
            backend.ring(round.ring()).orElseThrow(),
            atom ->
                atom.chosen()
                    ? requireNonNull(choices.get(atom.parameter()))
                    : parameters.get(atom.parameter() - 1),
            tables.and(tabulated),
            activity.pacer);
    Reply reply =
        new Reply(
            round,
            deferred.unlessCorrupt(
                () -> backend.exchange(plan, index, inputs, activity), List.of()));
    activity.roundEnded();
    activity.pacer.begin();
    return reply;
  }

  Reply first() {
    return run(0, List.of(), List.of());
  }

  /** The one round of a gate, with its tables. */
  Reply gated(RoundInputs.Supplied tables) {
    return run(0, List.of(), List.of(), tables);
  }
}
