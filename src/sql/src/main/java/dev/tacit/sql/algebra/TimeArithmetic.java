package dev.tacit.sql.algebra;

import static dev.tacit.sql.algebra.Typing.call;
import static dev.tacit.sql.algebra.Typing.cast;
import static dev.tacit.sql.algebra.Typing.function;
import static dev.tacit.sql.algebra.Typing.integer;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Interval;
import dev.tacit.sql.type.NumberTypes;
import java.util.List;
import java.util.Optional;

/** Lowers the operators of dates, timestamps, times and intervals. */
final class TimeArithmetic {
  private static final long SECONDS_PER_DAY = 86_400;

  private TimeArithmetic() {}

  /** Empty if the call is none of those, or is left as it is. */
  static Optional<Expr> of(Builtin builtin, List<Expr> args) {
    if (args.stream().allMatch(arg -> rank(arg) == 0)) {
      return builtin == Builtin.ADD_DAYS
          ? Optional.of(call(Builtin.ADD_SECONDS, args))
          : Optional.empty();
    }
    Expr first = args.get(0);
    Expr last = args.get(args.size() - 1);
    boolean swap = rank(first) < rank(last);
    return switch (builtin) {
      case ADD -> Optional.of(swap ? sum(last, first) : sum(first, last));
      case SUBTRACT -> Optional.of(difference(Unification.resolved(first, last.type()), last));
      case MULTIPLY ->
          Optional.of(scaled("INTERVAL_TIMES", swap ? last : first, swap ? first : last));
      case DIVIDE -> Optional.of(scaled("INTERVAL_DIVIDE", first, last));
      case NEGATE -> Optional.of(negated(first));
      case ADD_MONTHS, ADD_DAYS, ADD_SECONDS -> shifted(builtin, first, last);
      default ->
          first.type().equals(DataType.TIMESTAMPTZ)
              ? Instants.inSession(builtin, args)
              : Optional.empty();
    };
  }

  /** In a sum, the value of the lower rank moves the other. */
  private static int rank(Expr value) {
    DataType type = value.type();
    return type.temporal() ? 3 : type.is(Declared.TIME) ? 2 : type.is(Declared.INTERVAL) ? 1 : 0;
  }

  private static Expr sum(Expr start, Expr amount) {
    if (start.type().equals(DataType.DATE) && rank(amount) == 0) {
      return days(start, amount, SECONDS_PER_DAY);
    }
    Expr interval = interval(amount);
    if (start.type().equals(DataType.TIMESTAMPTZ)) {
      return function("ADD_INTERVAL", start, interval, Instants.session());
    } else if (start.type().temporal()) {
      return function("ADD_INTERVAL", start, interval);
    }
    return function(start.type().is(Declared.TIME) ? "TIME_ADD" : "INTERVAL_ADD", start, interval);
  }

  private static Expr difference(Expr start, Expr given) {
    Expr other = Unification.resolved(given, start.type());
    if (start.type().equals(DataType.DATE) && other.type().equals(DataType.DATE)) {
      return call(Builtin.SUBTRACT, call(Builtin.EPOCH_DAY, start), call(Builtin.EPOCH_DAY, other));
    } else if (start.type().equals(DataType.DATE) && rank(other) == 0) {
      return days(start, other, -SECONDS_PER_DAY);
    } else if (start.type().temporal() && other.type().temporal()) {
      return function(
          Intervals.ELAPSED,
          HiddenInstants.between(other, start).orElseGet(() -> micros(start, other)));
    } else if (start.type().is(Declared.TIME) && other.type().is(Declared.TIME)) {
      return function(
          Intervals.OF_MICROS,
          call(Builtin.SUBTRACT, Intervals.timeMicros(start), Intervals.timeMicros(other)));
    }
    return sum(rank(start) == 0 ? interval(start) : start, negated(other));
  }

  private static Expr micros(Expr end, Expr start) {
    return call(
        Builtin.SUBTRACT,
        Unification.operands(List.of(end, start)).stream()
            .map(time -> call(Builtin.EPOCH_MICROS, time))
            .toList());
  }

  private static Expr negated(Expr amount) {
    return Typing.folded(function("INTERVAL_NEGATE", interval(amount)));
  }

  private static Expr scaled(String function, Expr amount, Expr factor) {
    Expr number = Unification.resolved(factor, DataType.DOUBLE);
    ResultTypes.require("An interval", number, DataType::numeric, "a number as its factor");
    return function(function, interval(amount), number);
  }

  /** A time of day is an interval wherever one is wanted. */
  private static Expr interval(Expr amount) {
    ResultTypes.require(
        "Arithmetic on a time",
        amount,
        type -> type.is(Declared.INTERVAL) || type.is(Declared.TIME) || Unification.untyped(amount),
        "an interval, such as n * INTERVAL '1 day'");
    return amount.type().is(Declared.INTERVAL) ? amount : cast(amount, DataType.INTERVAL);
  }

  /** A value moved by so many of an interval's written unit. */
  private static Optional<Expr> shifted(Builtin unit, Expr start, Expr amount) {
    if (start.type().heldAsText()) {
      Expr zero = integer(0);
      Expr count =
          switch (unit) {
            case ADD_DAYS -> call(Builtin.DIVIDE, amount, integer(SECONDS_PER_DAY));
            case ADD_SECONDS -> call(Builtin.MULTIPLY, amount, integer(Interval.MICROS_PER_SECOND));
            default -> amount;
          };
      return Optional.of(
          sum(
              start,
              function(
                  "INTERVAL_OF",
                  unit == Builtin.ADD_MONTHS ? count : zero,
                  unit == Builtin.ADD_DAYS ? count : zero,
                  unit == Builtin.ADD_SECONDS ? count : zero)));
    }
    Optional<Expr> zoned =
        start.type().equals(DataType.TIMESTAMPTZ)
            ? Instants.inSession(unit, List.of(start, amount))
            : Optional.empty();
    return zoned.isEmpty() && unit == Builtin.ADD_DAYS
        ? Optional.of(call(Builtin.ADD_SECONDS, start, amount))
        : zoned;
  }

  private static Expr days(Expr date, Expr given, long secondsEach) {
    Expr count = Unification.resolved(given, NumberTypes.INTEGER);
    ResultTypes.require(
        "A date",
        count,
        type -> type.kind() == Kind.INTEGER,
        "whole days or an interval to be added to it");
    return cast(
        call(Builtin.ADD_SECONDS, date, call(Builtin.MULTIPLY, count, integer(secondsEach))),
        DataType.DATE);
  }

  static boolean addsDays(Expr value) {
    return value.is(Builtin.ADD_SECONDS)
        && value.args().get(0).type().equals(DataType.DATE)
        && value.args().get(1).is(Builtin.MULTIPLY)
        && List.of(integer(SECONDS_PER_DAY), integer(-SECONDS_PER_DAY))
            .contains(value.args().get(1).args().get(1));
  }
}
