package dev.tacit.sql.algebra;

import static dev.tacit.sql.algebra.Builtin.DIVIDE;
import static dev.tacit.sql.algebra.Builtin.MULTIPLY;
import static dev.tacit.sql.algebra.Builtin.SUBTRACT;
import static dev.tacit.sql.algebra.Typing.call;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.type.NumberTypes;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes averages, variances and correlations as arithmetic on exact counts and sums. */
public final class Statistics {
  private static final Expr ZERO = Typing.integer(0);
  private static final Expr ONE = Typing.integer(1);

  private final Aggregation aggregate;
  private final Function<Aggregation, Expr> parts;

  /** What a dividend is cast to, which decides how it is divided. */
  private final DataType quotient;

  private Statistics(Aggregation aggregate, Function<Aggregation, Expr> parts, DataType quotient) {
    this.quotient = quotient;
    this.aggregate = aggregate;
    this.parts = parts;
  }

  /** {@code parts} gives the value of each aggregate that is not derived. */
  public static Expr expand(Aggregation aggregate, Function<Aggregation, Expr> parts) {
    AggregateKind kind = aggregate.kind();
    List<Expr> args = aggregate.args();
    if (aggregate.type().is(Declared.INTERVAL)) {
      return Intervals.expand(aggregate, parts);
    } else if (kind == AggregateKind.COUNT && aggregate.distinct()) {
      return parts.apply(
          Typing.aggregation(kind, args.stream().map(Typing::sortKey).toList(), true));
    } else if (aggregate.type().is(Declared.JSONB)) {
      return Typing.sortKey(aggregate);
    } else if (kind.derived() || kind == AggregateKind.SUM) {
      args.forEach(HiddenDoubles::requireRoundedRows);
    }
    if (kind == AggregateKind.PERCENTILE_CONT && args.get(1).type().floating()) {
      List<Expr> exact = List.of(args.get(0), Floating.digits(args.get(1)), args.get(2));
      return Typing.cast(parts.apply(Typing.aggregation(kind, exact, false)), DataType.DOUBLE);
    }
    if ((kind.derived() || kind == AggregateKind.SUM)
        && args.stream().anyMatch(arg -> arg.type().floating())) {
      // Values are distinct or not once they are rounded.
      Aggregation exact =
          Typing.aggregation(
              kind,
              args.stream()
                  .map(aggregate.distinct() ? Statistics::rounded : Floating::summand)
                  .toList(),
              aggregate.distinct());
      DataType wide = HiddenDoubles.among(args) ? HiddenDoubles.DOUBLE : DataType.DOUBLE;
      return kind.derived()
          ? new Statistics(exact, parts, wide).expand()
          : Typing.cast(parts.apply(exact), wide.as(args.get(0).type().declared()));
    }
    return kind.derived()
        ? new Statistics(aggregate, parts, NumberTypes.ANY_DECIMAL).expand()
        : parts.apply(aggregate);
  }

  private static Expr rounded(Expr value) {
    return HiddenDoubles.isLent(value.type()) ? value : Floating.digits(value);
  }

  private Expr expand() {
    Expr x = aggregate.args().get(0);
    // A variance is the covariance of a value with itself.
    Expr y = aggregate.args().get(aggregate.args().size() - 1);
    return switch (aggregate.kind()) {
      case VAR_POP, COVAR_POP -> covariance(x, y, ZERO);
      case VAR_SAMP, COVAR_SAMP -> covariance(x, y, ONE);
      case STDDEV_POP -> call(Builtin.SQRT, covariance(x, y, ZERO));
      case STDDEV_SAMP -> call(Builtin.SQRT, covariance(x, y, ONE));
      case CORR -> {
        Expr spreads = call(MULTIPLY, spread(x, x), spread(y, y));
        yield whenMoreThan(
            spreads, ZERO, call(DIVIDE, dividend(spread(x, y)), call(Builtin.SQRT, spreads)));
      }
      // The sum of no rows is NULL anyway, but this shows that the division needs no check.
      default -> call(DIVIDE, dividend(sum(x)), call(Builtin.NULLIF, count(), ZERO));
    };
  }

  /** {@code spent} is the degrees of freedom that the means take: one for a sample. */
  private Expr covariance(Expr x, Expr y, Expr spent) {
    Expr divisor = call(MULTIPLY, count(), call(SUBTRACT, count(), spent));
    return whenMoreThan(count(), spent, call(DIVIDE, dividend(spread(x, y)), divisor));
  }

  /** n * sum(xy) - sum(x) * sum(y), which is n * n times the covariance. It is exact. */
  private Expr spread(Expr x, Expr y) {
    return call(SUBTRACT, call(MULTIPLY, count(), sum(x, y)), call(MULTIPLY, sum(x), sum(y)));
  }

  private Expr count() {
    Expr first = aggregate.args().get(0);
    return part(AggregateKind.COUNT, first, List.of(first));
  }

  private Expr sum(Expr... factors) {
    return part(
        AggregateKind.SUM,
        Stream.of(factors).reduce((a, b) -> call(MULTIPLY, a, b)).orElseThrow(),
        List.of(factors));
  }

  /** Over the rows where no argument is NULL. A NULL factor drops its row by itself. */
  private Expr part(AggregateKind kind, Expr value, List<Expr> factors) {
    List<Expr> others =
        aggregate.args().stream().filter(arg -> arg.nullable() && !factors.contains(arg)).toList();
    return parts.apply(
        Typing.aggregation(kind, List.of(Typing.unlessNull(others, value)), aggregate.distinct()));
  }

  private static Expr whenMoreThan(Expr count, Expr floor, Expr result) {
    return call(Builtin.CASE, call(Builtin.GREATER, count, floor), result, Typing.NULL);
  }

  private Expr dividend(Expr value) {
    return Typing.cast(value, quotient);
  }
}
