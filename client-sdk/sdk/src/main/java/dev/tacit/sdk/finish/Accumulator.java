package dev.tacit.sdk.finish;

import dev.tacit.protocol.table.Identity;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.OrderStatistic;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One aggregate of one group. Only those that need their values in order keep them all. */
final class Accumulator {
  private final Expr.Aggregation aggregate;
  private final @Nullable Set<@Nullable Object> seen;
  private final @Nullable List<Object> values;
  private long count;

  /** The sum, the least or the greatest so far. */
  private @Nullable Object running;

  Accumulator(Expr.Aggregation aggregate) {
    AggregateKind kind = aggregate.kind();
    this.aggregate = aggregate;
    this.seen = aggregate.distinct() && !kind.ordered() && !kind.extreme() ? new HashSet<>() : null;
    this.values = kind.additive() || kind.extreme() ? null : new ArrayList<>();
  }

  void add(Object value) {
    if (seen != null) {
      if (!seen.add(Identity.of(value))) {
        return;
      }
      Budget.hold(seen.size());
    }
    count++;
    if (values != null) {
      Budget.add(value, values);
    } else {
      running = running == null ? value : merged(running, value);
    }
  }

  private Object merged(Object before, Object value) {
    return switch (aggregate.kind()) {
      case SUM -> ((BigDecimal) before).add((BigDecimal) value);
      case MIN -> Values.compare(value, before) < 0 ? value : before;
      case MAX -> Values.compare(value, before) < 0 ? before : value;
      default -> before;
    };
  }

  @Nullable Object result(Evaluator constants) {
    if (values == null) {
      return aggregate.kind() == AggregateKind.COUNT ? BigDecimal.valueOf(count) : running;
    } else if (aggregate.kind().ordered()) {
      return OrderedAggregates.reduce(aggregate, values);
    }
    OrderStatistic statistic = new OrderStatistic(aggregate, constants);
    List<Object> sorted = values;
    sorted.sort(Values::compare);
    return sorted.isEmpty()
        ? null
        : statistic.value(
            IntStream.range(0, OrderStatistic.places(aggregate.kind()))
                .mapToObj(i -> sorted.get((int) statistic.place(i, count)))
                .toList(),
            count);
  }
}
