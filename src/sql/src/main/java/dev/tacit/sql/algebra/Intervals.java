package dev.tacit.sql.algebra;

import static dev.tacit.sql.algebra.Builtin.DIVIDE;
import static dev.tacit.sql.algebra.Builtin.MOD;
import static dev.tacit.sql.algebra.Builtin.MULTIPLY;
import static dev.tacit.sql.algebra.Typing.call;
import static dev.tacit.sql.algebra.Typing.function;
import static dev.tacit.sql.algebra.Typing.integer;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.function.ScalarFunction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Takes an interval apart into whole numbers, to compare it or sum it. Those of a difference of
 * times are arithmetic on the times, so no interval is made for each row.
 */
final class Intervals {
  /** The interval of so many microseconds, in which every 24 hours are a day. */
  static final String ELAPSED = "INTERVAL_ELAPSED";

  /** The same with no days. */
  static final String OF_MICROS = "INTERVAL_OF_MICROS";

  private static final Expr DAY = integer(Values.MICROS_PER_DAY);
  private static final Expr ZERO = integer(0);
  private static final Expr MILLIONTH =
      Typing.literal(new BigDecimal("0.000001"), DataType.Kind.DECIMAL);

  /** Each is a function of the library, and is additive. */
  private enum Part {
    MONTHS,
    DAYS,
    MICROS,
    SPAN
  }

  private Intervals() {}

  /** Its type tells a secret that is compared with it to become a span too. */
  static Expr span(Expr interval) {
    Expr span = part(Part.SPAN, interval);
    if (span instanceof Expr.Literal) {
      return span;
    }
    Call call = (Call) (span instanceof Call ? span : function("INTERVAL_SPAN", interval));
    return new Call(call.builtin(), call.function(), call.args(), call.type().as(Declared.SPAN));
  }

  static Expr timeMicros(Expr time) {
    return Typing.folded(function("TIME_MICROS", time));
  }

  private static Expr part(Part part, Expr interval) {
    List<Expr> args = interval.args();
    return switch (interval instanceof Call call ? call.name() : "") {
      case ELAPSED ->
          switch (part) {
            case MONTHS -> call(MULTIPLY, args.get(0), ZERO);
            case DAYS -> call(DIVIDE, args.get(0), DAY);
            case MICROS -> call(MOD, args.get(0), DAY);
            case SPAN -> args.get(0);
          };
      case OF_MICROS ->
          part == Part.MONTHS || part == Part.DAYS
              ? call(MULTIPLY, args.get(0), ZERO)
              : args.get(0);
      case "INTERVAL_ADD" -> call(Builtin.ADD, part(part, args.get(0)), part(part, args.get(1)));
      case "INTERVAL_NEGATE" -> call(Builtin.NEGATE, part(part, args.get(0)));
      case "CASE" ->
          call(
              Builtin.CASE,
              IntStream.range(0, args.size())
                  .mapToObj(
                      i ->
                          i % 2 == 1 || i == args.size() - 1
                              ? part(part, args.get(i))
                              : args.get(i))
                  .toList());
      default -> Typing.folded(function("INTERVAL_" + part, interval));
    };
  }

  /** EXTRACT(EPOCH ...) of a difference of times. Empty for any other call. */
  static Optional<Expr> epoch(ScalarFunction function, List<Expr> args) {
    return function.name().equals("PART_OF_EPOCH") && isDifference(args.get(0))
        ? Optional.of(call(MULTIPLY, args.get(0).args().get(0), MILLIONTH))
        : Optional.empty();
  }

  private static boolean isDifference(Expr interval) {
    return interval instanceof Call call && Set.of(ELAPSED, OF_MICROS).contains(call.name());
  }

  private static boolean isZero(Expr part) {
    return part.is(MULTIPLY) && part.args().get(1).equals(ZERO);
  }

  /** Whether an aggregate of that type adds intervals up. */
  static boolean adds(AggregateKind kind, DataType type) {
    return (kind == AggregateKind.SUM || kind == AggregateKind.AVG)
        && (type.is(Declared.INTERVAL) || type.is(Declared.TIME));
  }

  /** An aggregate whose result is an interval, from aggregates of numbers or text. */
  static Expr expand(Aggregation aggregate, Function<Aggregation, Expr> parts) {
    Expr value = aggregate.args().get(0);
    if (!adds(aggregate.kind(), value.type())) {
      return ranked(aggregate, parts);
    } else if (aggregate.distinct()) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          aggregate.kind()
              + " of intervals does not take DISTINCT. Select the distinct values in a subquery.");
    }
    Expr interval = value.type().is(Declared.TIME) ? function(OF_MICROS, timeMicros(value)) : value;
    Function<Expr, Expr> sum =
        term ->
            isZero(term)
                ? ZERO
                : parts.apply(Typing.aggregation(AggregateKind.SUM, List.of(term), false));
    Expr micros = part(Part.MICROS, interval);
    Expr total =
        function(
            "INTERVAL_OF",
            sum.apply(part(Part.MONTHS, interval)),
            sum.apply(part(Part.DAYS, interval)),
            sum.apply(micros));
    return aggregate.kind() == AggregateKind.SUM
        ? total
        : call(
            DIVIDE,
            total,
            parts.apply(Typing.aggregation(AggregateKind.COUNT, List.of(micros), false)));
  }

  /** The statistic of a value that sorts as the interval does, and from which that is read back. */
  private static Expr ranked(Aggregation aggregate, Function<Aggregation, Expr> parts) {
    Expr value = aggregate.args().get(0);
    boolean elapsed = isDifference(value);
    List<Expr> args = new ArrayList<>(aggregate.args());
    args.set(0, elapsed ? value.args().get(0) : function("INTERVAL_SORTABLE", value));
    return function(
        elapsed ? ((Call) value).name() : "INTERVAL_OF_SORTABLE",
        parts.apply(Typing.aggregation(aggregate.kind(), args, false)));
  }
}
