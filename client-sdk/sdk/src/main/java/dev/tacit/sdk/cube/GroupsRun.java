package dev.tacit.sdk.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.sdk.descent.Descent;
import dev.tacit.sdk.descent.DigitCounts;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Failures;
import dev.tacit.sql.algebra.OrderStatistic;
import dev.tacit.sql.split.Step;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs every round of a step that aggregates. Nothing here fails or branches on a decrypted value
 * until {@link #rows}.
 */
final class GroupsRun {
  private final Step step;
  private final Plan plan;
  private final List<OrderStatistic> statistics;
  private final Reply first;
  private final int radix;
  // By statistic and then by place.
  private final List<List<Found>> found = new ArrayList<>();

  /** A descent's last reply, and the result in it that stands for each group. */
  private record Found(Reply reply, List<Integer> results) {
    /** That of the group's value, which every row that has it added once. */
    BigInteger code(int group) {
      int result = results.get(group);
      return reply.code(
          reply.measures(Measure.Role.VALUE).get(0), result, reply.integer(0, result));
    }
  }

  GroupsRun(Step step, Rounds rounds, List<OrderStatistic> statistics) {
    this.step = step;
    this.plan = rounds.plan();
    this.statistics = statistics;
    this.radix = plan.descent() == null ? 1 : plan.descent().radix();
    this.first = rounds.first();
    for (int i = 0; i < statistics.size(); i++) {
      OrderStatistic statistic = statistics.get(i);
      found.add(
          IntStream.range(0, OrderStatistic.places(step.parts().get(i).kind()))
              .mapToObj(which -> descend(rounds, count -> statistic.place(which, count)))
              .toList());
    }
  }

  private long count(int group) {
    long count = 0;
    for (int digit = 0; digit < radix; digit++) {
      count += first.count(group * radix + digit);
    }
    return count;
  }

  /** Finds each group's value at its place. All descents share the first round. */
  private Found descend(Rounds rounds, LongUnaryOperator placeAmong) {
    AtomicReference<Reply> last = new AtomicReference<>(first);
    Descent descent =
        Descent.run(
            IntStream.range(0, plan.groups()).mapToObj(BigInteger::valueOf).toList(),
            plan.rounds().size(),
            placeAmong,
            (round, nodes) -> {
              Reply reply = round == 0 ? first : rounds.run(round, nodes, List.of());
              last.set(reply);
              return DigitCounts.appended(radix, reply::count);
            });
    List<Integer> results = new ArrayList<>();
    for (BigInteger node : descent.codes()) {
      results.add(results.size() * radix + node.mod(BigInteger.valueOf(radix)).intValue());
    }
    return new Found(requireNonNull(last.get()), results);
  }

  /** The groups that have a match. Counts and sums without keys always have their row. */
  List<List<@Nullable Object>> rows() {
    checkBounds();
    boolean always = !step.ranked() && step.block().total();
    Domain.Product keys = new Domain.Product(plan.keys());
    Reply reply = step.ranked() ? found.get(0).get(0).reply : first;
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int group = 0; group < plan.groups(); group++) {
      if (always || count(group) != 0) {
        int result = step.ranked() ? found.get(0).get(0).results.get(group) : group;
        BigInteger key = reply.key(group, result, reply.integer(0, result), plan.keyLimbBits());
        List<@Nullable Object> row = new ArrayList<>(keys.tuple(key));
        row.addAll(step.ranked() ? statistics(group) : totals(group));
        rows.add(row);
      }
    }
    return rows;
  }

  /** No group has more rows than all the tables joined, and one without rows has no sums. */
  private void checkBounds() {
    // The slots that belong to no group are a group without rows.
    first.requireNothing(plan.rounds().get(0).layout().groups());
    double most =
        step.block()
            .leaves()
            .mapToDouble(
                leaf -> leaf instanceof Block.Stored stored ? stored.table().rows() + 1.0 : 2)
            .reduce(1, (a, b) -> a * b);
    List<Integer> measures = first.measures(Measure.Role.AGGREGATE);
    for (int group = 0; group < plan.groups(); group++) {
      if (step.ranked()) {
        requireCount((double) count(group), most);
        continue;
      }
      for (int part = 0; part < measures.size(); part++) {
        Expr.Aggregation aggregate = step.parts().get(part).aggregate();
        if (aggregate.kind() != AggregateKind.COUNT) {
          continue;
        }
        if (!first.isZero(measures.get(part), group)) {
          requireCount(first.integer(measures.get(part), group).doubleValue(), most);
        } else if (aggregate.args().isEmpty()) {
          first.requireNothing(group);
        }
      }
    }
  }

  private static void requireCount(double count, double most) {
    if (count < 0 || count > most) {
      throw Corruption.contradiction();
    }
  }

  private List<@Nullable Object> totals(int group) {
    for (int measure : first.measures(Measure.Role.FAULTS)) {
      if (!first.isZero(measure, group)) {
        throw Failures.inAggregate();
      }
    }
    List<@Nullable Object> totals = new ArrayList<>();
    for (int measure : first.measures(Measure.Role.AGGREGATE)) {
      totals.add(first.decimal(measure, group, BigInteger.ONE));
    }
    return totals;
  }

  private List<@Nullable Object> statistics(int group) {
    Domain.Ordered domain = requireNonNull(plan.descent()).values();
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < statistics.size(); i++) {
      List<Object> atPlaces =
          found.get(i).stream().map(at -> domain.value(at.code(group))).toList();
      values.add(statistics.get(i).value(atPlaces, count(group)));
    }
    return values;
  }
}
