package dev.tacit.sdk.cube;

import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.split.Step;
import dev.tacit.sql.split.Verdict;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step behind a gate. The client never gets the compared aggregates, so its rows have
 * stand-ins for them, from which the finish works out the same verdicts.
 */
public final class GateRun {
  private final Step step;
  private final Plan plan;
  private final Verdict verdict;
  private final ThresholdGrid grid;
  private final Reply reply;

  public GateRun(Step step, Rounds rounds, IntFunction<Secret> secrets) {
    this.step = step;
    this.plan = rounds.plan();
    this.verdict = Objects.requireNonNull(step.verdict());
    this.grid =
        new ThresholdGrid(
            verdict, Objects.requireNonNull(plan.gate()), step.parts().size(), secrets);
    this.reply = rounds.gated(grid.tables());
  }

  /** The groups that pass. A step without keys has its row even if it fails. */
  public List<List<@Nullable Object>> rows() {
    Domain.Product keys = new Domain.Product(plan.keys());
    List<Integer> aggregates = reply.measures(Measure.Role.AGGREGATE);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int group = 0; group < plan.groups(); group++) {
      int decided = (int) reply.count(group);
      if (decided == 0 && !step.block().total()) {
        continue;
      }
      BigInteger factor =
          BigInteger.valueOf(
              Objects.requireNonNull(plan.gate()).tabulated() ? Math.max(1, decided) : 1);
      BigInteger key = reply.key(group, group, factor, plan.keyLimbBits());
      Map<Integer, BigDecimal> shown = new HashMap<>();
      for (int i = 0; decided != 0 && i < aggregates.size(); i++) {
        shown.put(verdict.shown().get(i), reply.decimal(aggregates.get(i), group, factor));
      }
      List<@Nullable Object> row = new ArrayList<>(keys.tuple(key));
      row.addAll(grid.standIn(decided, shown).orElseThrow(Corruption::contradiction));
      rows.add(row);
    }
    return rows;
  }
}
