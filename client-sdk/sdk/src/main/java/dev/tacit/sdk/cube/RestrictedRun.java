package dev.tacit.sdk.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Safeguard;
import dev.tacit.sdk.descent.Descent;
import dev.tacit.sdk.descent.DigitCounts;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.OrderStatistic;
import dev.tacit.sql.split.Step;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the one round of a step on an aggregates-only table. */
final class RestrictedRun {
  /** How often an interval may miss, and how often an answer may have a group with no row. */
  private static final double RISK = 0.05;

  /** The deviations of a sum of many draws that cover both of a descent's counts. */
  private static final double RANK_DEVIATIONS = 2.5;

  private final Step step;
  private final Plan plan;
  private final List<OrderStatistic> statistics;
  private final Reply reply;

  RestrictedRun(Step step, Rounds rounds, List<OrderStatistic> statistics) {
    this.step = step;
    this.plan = rounds.plan();
    this.statistics = statistics;
    this.reply = rounds.first();
  }

  /** As {@link Step} has them. A withheld group has none, and a withheld part is NULL. */
  List<List<@Nullable Object>> rows() {
    reply.requireNothing(plan.rounds().get(0).layout().groups());
    Domain.Product keys = new Domain.Product(plan.keys());
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int group = 0; group < plan.groups(); group++) {
      List<@Nullable Object> parts =
          plan.safeguard() instanceof Safeguard.Noise noise
              ? step.ranked() ? percentiles(noise, group) : noisy(noise, group)
              : exact((Safeguard.Minimum) requireNonNull(plan.safeguard()), group);
      if (step.noisy() || step.block().total() || parts.get(0) != null) {
        List<@Nullable Object> row = new ArrayList<>(keys.tuple(BigInteger.valueOf(group)));
        row.addAll(parts);
        rows.add(row);
      }
    }
    return rows;
  }

  private List<@Nullable Object> exact(Safeguard.Minimum minimum, int group) {
    List<@Nullable Object> parts = new ArrayList<>();
    for (int i = 0; i < step.parts().size(); i++) {
      BigDecimal part = reply.over(minimum.parts().get(i), group * minimum.stride());
      if (part != null
          && step.parts().get(i).kind() == AggregateKind.COUNT
          && (part.signum() <= 0
              || part.compareTo(BigDecimal.valueOf(step.restricted().orElseThrow().rows())) > 0)) {
        throw Corruption.contradiction();
      }
      parts.add(part);
    }
    return parts;
  }

  private List<@Nullable Object> noisy(Safeguard.Noise noise, int group) {
    List<@Nullable Object> values = new ArrayList<>();
    List<@Nullable Object> ends = new ArrayList<>();
    for (int part = 0; part < step.parts().size(); part++) {
      BigDecimal value = reply.decimal(part, group, BigInteger.ONE);
      BigDecimal margin = BigDecimal.valueOf(noise.margin(part, RISK), value.scale());
      int scale = Math.max(0, value.scale());
      values.add(value.setScale(scale));
      ends.add(value.subtract(margin).setScale(scale));
      ends.add(value.add(margin).setScale(scale));
    }
    values.addAll(ends);
    values.add(reply.integer(0, group).doubleValue() > noise.margin(0, 2 * RISK / plan.groups()));
    return values;
  }

  /**
   * Each is found in a tree of noisy counts, and so are the places that the noise may have moved it
   * from.
   */
  private List<@Nullable Object> percentiles(Safeguard.Noise noise, int group) {
    Plan.Descent tree = requireNonNull(plan.descent());
    long[] counts =
        IntStream.range(0, tree.nodes())
            .mapToLong(node -> reply.integer(0, group * tree.nodes() + node).longValue())
            .toArray();
    long total = Arrays.stream(counts, 0, tree.radix()).sum();
    double deviation = noise.scales().get(0) * Math.sqrt(2.0 * tree.radix());
    long margin = (long) Math.ceil(RANK_DEVIATIONS * Math.sqrt(2) * deviation);
    List<@Nullable Object> values = new ArrayList<>();
    List<@Nullable Object> ends = new ArrayList<>();
    for (int i = 0; i < statistics.size(); i++) {
      OrderStatistic statistic = statistics.get(i);
      int places = OrderStatistic.places(step.parts().get(i).kind());
      List<Long> sought =
          IntStream.range(0, places).mapToObj(which -> statistic.place(which, total)).toList();
      if (total <= 0 || tree.values().size().signum() == 0) {
        values.add(null);
        ends.addAll(Collections.nCopies(2, null));
        continue;
      }
      values.add(
          statistic.value(
              sought.stream().map(place -> valueAt(tree, leaf(tree, counts, place), 1)).toList(),
              total));
      long low = Collections.min(sought) - margin;
      long high = Collections.max(sought) + margin;
      ends.add(valueAt(tree, low < 0 ? 0 : leaf(tree, counts, low), 0));
      ends.add(
          valueAt(
              tree, high >= total ? tree.radix() * tree.radix() - 1 : leaf(tree, counts, high), 2));
    }
    values.addAll(ends);
    values.add(total > deviation * Math.sqrt(2 * Math.log(plan.groups() / RISK)));
    return values;
  }

  private static int leaf(Plan.Descent tree, long[] counts, long place) {
    return Descent.run(
            List.of(BigInteger.ZERO),
            2,
            all -> place,
            (level, nodes) ->
                DigitCounts.appended(
                    tree.radix(),
                    digit ->
                        counts[
                            (level == 0 ? 0 : (1 + nodes.get(0).intValue()) * tree.radix())
                                + digit]))
        .code(0)
        .intValue();
  }

  /** That of a leaf's first code, its middle one or its last, by {@code halves} from 0 to 2. */
  private static Object valueAt(Plan.Descent tree, int leaf, int halves) {
    BigInteger codes = tree.leafCodes();
    BigInteger code =
        codes
            .multiply(BigInteger.valueOf(leaf))
            .add(codes.subtract(BigInteger.ONE).multiply(BigInteger.valueOf(halves)).shiftRight(1));
    return tree.values().value(code.min(tree.values().size().subtract(BigInteger.ONE)));
  }
}
