package dev.tacit.sql.algebra;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.sql.type.DoubleMath;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MIN, MAX or a percentile, as the places that it reads among a group's sorted values. */
public final class OrderStatistic {
  private final AggregateKind kind;
  private final @Nullable BigDecimal fraction;
  private final boolean descending;
  private final boolean floating;

  public OrderStatistic(Expr.Aggregation aggregate, Evaluator constants) {
    kind = aggregate.kind();
    floating = aggregate.type().floating();
    List<Expr> args = aggregate.args();
    fraction =
        kind.extreme() ? BigDecimal.ZERO : (BigDecimal) constants.evaluate(args.get(1), List.of());
    descending =
        kind.extreme() ? kind == AggregateKind.MAX : constants.holds(args.get(2), List.of());
  }

  /** Fails if a percentile's fraction is not from 0 to 1. */
  public static void check(Expr.Aggregation percentile, Evaluator constants) {
    BigDecimal fraction = new OrderStatistic(percentile, constants).fraction;
    if (fraction != null && (fraction.signum() < 0 || fraction.compareTo(BigDecimal.ONE) > 0)) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "A percentile's fraction is not from 0 to 1. Write the 90th as 0.9.");
    }
  }

  /** How many places an aggregate of that kind reads. */
  public static int places(AggregateKind kind) {
    return kind == AggregateKind.PERCENTILE_CONT ? 2 : 1;
  }

  /** The place that it reads first or second among that many values, from 0 for the least. */
  public long place(int which, long count) {
    long last = Math.max(0, count - 1);
    long along =
        kind == AggregateKind.PERCENTILE_CONT
            ? Math.min(last, times(last).longValue() + which)
            : Math.max(0, times(count).setScale(0, RoundingMode.CEILING).longValue() - 1);
    return descending ? last - along : along;
  }

  /** The result, from the values at its places. */
  public @Nullable Object value(List<Object> values, long count) {
    if (fraction == null || kind != AggregateKind.PERCENTILE_CONT) {
      return fraction == null ? null : values.get(0);
    }
    BigDecimal first = (BigDecimal) values.get(0);
    if (floating) {
      double share =
          Math.max(0, fraction.doubleValue() * (count - 1) - times(count - 1).longValue());
      BigDecimal gap = DoubleMath.subtract((BigDecimal) values.get(1), first);
      return DoubleMath.add(first, Doubles.decimal(share * gap.doubleValue()));
    }
    BigDecimal share = times(count - 1).remainder(BigDecimal.ONE).stripTrailingZeros();
    return first.add(((BigDecimal) values.get(1)).subtract(first).multiply(share));
  }

  private BigDecimal times(long count) {
    return fraction == null ? BigDecimal.ZERO : fraction.multiply(BigDecimal.valueOf(count));
  }
}
