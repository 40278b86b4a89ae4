package dev.tacit.sdk.query;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.AggregateKind;
import dev.tacit.planner.algebra.Secret;
import dev.tacit.planner.split.Step;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Round;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs every round of one step. Nothing here fails or branches on a decrypted value until {@link
 * #rows}, which is called after the query's last request.
 */
final class StepRun {
  private final Step step;
  private final Plan plan;
  private final Reply last;
  // The result of the last round that stands for each group.
  private final int[] results;

  StepRun(Step step, Plan plan, List<Secret> secrets, Backend backend, Activity activity) {
    this.step = step;
    this.plan = plan;
    results = IntStream.range(0, plan.groups()).toArray();
    BigInteger[] nodes =
        Arrays.stream(results).mapToObj(BigInteger::valueOf).toArray(BigInteger[]::new);
    Reply reply = null;
    for (int index = 0; index < plan.rounds().size(); index++) {
      activity.checkWanted();
      Round round = plan.rounds().get(index);
      Secret chosen = Secret.ofCodes(index == 0 ? List.of() : List.of(nodes));
      List<int[]> inputs =
          Tabulator.inputs(
              round,
              backend.ring(round.ring()).orElseThrow(),
              number ->
                  number == Atom.DESCENT
                      ? chosen
                      : secrets.get(step.parameters().get(number - 1).match().secret()));
      reply = new Reply(round, backend.exchange(plan, index, inputs, activity));
      activity.roundEnded();
      if (plan.descent() != null) {
        descend(reply, plan.descent().radix(), nodes);
      }
    }
    last = requireNonNull(reply);
  }

  /**
   * Picks each group's first or last digit with a match. A group without one goes on all the same.
   */
  private void descend(Reply reply, int radix, BigInteger[] nodes) {
    boolean highest = step.parts().get(0).kind() == AggregateKind.MAX;
    for (int group = 0; group < nodes.length; group++) {
      int chosen = 0;
      for (int i = 0; i < radix; i++) {
        int digit = highest ? i : radix - 1 - i;
        chosen = reply.integer(0, group * radix + digit).signum() == 0 ? chosen : digit;
      }
      results[group] = group * radix + chosen;
      nodes[group] =
          nodes[group].multiply(BigInteger.valueOf(radix)).add(BigInteger.valueOf(chosen));
    }
  }

  /** The groups that have a match, or with {@code always}, also one that has none. */
  StepRows rows(boolean always) {
    List<Integer> aggregates = last.measures(Measure.Role.AGGREGATE);
    List<Integer> faults = last.measures(Measure.Role.FAULTS);
    List<Integer> hiddenKey = last.measures(Measure.Role.KEY);
    Plan.Descent descent = plan.descent();
    List<StepRows.Group> rows = new ArrayList<>();
    for (int group = 0; group < results.length; group++) {
      int result = results[group];
      BigInteger count = last.integer(0, result);
      if (count.signum() == 0 && (descent != null || !always)) {
        continue;
      }
      if (faults.stream().anyMatch(measure -> last.integer(measure, result).signum() != 0)) {
        throw new TacitException(
            ErrorCode.ARITHMETIC,
            "Division by zero, or a value out of range, in an aggregate of a matching row. Guard it"
                + " with NULLIF or a condition.");
      }
      List<Object> parts =
          descent == null
              ? aggregates.stream().<Object>map(measure -> last.decimal(measure, result)).toList()
              : List.of(
                  descent
                      .values()
                      .value(perRow(last.measures(Measure.Role.VALUE).get(0), result, count)));
      rows.add(
          new StepRows.Group(
              keys(
                  hiddenKey.isEmpty()
                      ? BigInteger.valueOf(group)
                      : perRow(hiddenKey.get(0), result, count)),
              parts));
    }
    return new StepRows(step, rows);
  }

  private BigInteger perRow(int measure, int result, BigInteger count) {
    BigInteger[] quotient = last.integer(measure, result).divideAndRemainder(count);
    if (quotient[1].signum() != 0 || quotient[0].signum() < 0) {
      throw new TacitException(
          ErrorCode.BAD_REPLY, "The service's reply contradicts itself. Check the service.");
    }
    return quotient[0];
  }

  private List<@Nullable Object> keys(BigInteger combined) {
    @Nullable Object[] keys = new Object[plan.keys().size()];
    BigInteger rest = combined;
    for (int i = keys.length - 1; i >= 0; i--) {
      Domain.Ordered domain = plan.keys().get(i);
      BigInteger[] split = rest.divideAndRemainder(domain.extent());
      keys[i] = split[1].equals(domain.size()) ? null : domain.value(split[1]);
      rest = split[0];
    }
    return Arrays.asList(keys);
  }
}
