package dev.tacit.sql.secret;

import static dev.tacit.sql.algebra.Typing.call;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Instants;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.function.Library;
import dev.tacit.sql.function.ScalarFunction;
import dev.tacit.sql.type.NumberTypes;
import dev.tacit.sql.type.SessionZone;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The units of EXTRACT and DATE_TRUNC. */
final class TimeUnits {
  /** Each unit, and then PostgreSQL's other names for it. */
  private static final Map<String, String> BY_NAME =
      Stream.of(
              "MILLENNIUM MILLENNIA MILLENNIUMS MIL MILS",
              "CENTURY CENTURIES CENT C",
              "DECADE DECADES DEC DECS",
              "YEAR YEARS Y YR YRS",
              "QUARTER QTR",
              "MONTH MONTHS MON MONS",
              "WEEK WEEKS W",
              "DAY DAYS D",
              "HOUR HOURS H HR HRS",
              "MINUTE MINUTES M MIN MINS",
              "SECOND SECONDS S SEC SECS",
              "MILLISECOND MILLISECONDS MS MSEC MSECS",
              "MICROSECOND MICROSECONDS US USEC USECS",
              "DOW",
              "ISODOW",
              "DOY",
              "ISOYEAR",
              "JULIAN",
              "EPOCH",
              "TIMEZONE",
              "TIMEZONE_HOUR",
              "TIMEZONE_MINUTE")
          .map(line -> List.of(line.split(" ")))
          .flatMap(names -> names.stream().map(name -> Map.entry(name, names.get(0))))
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

  private static final Expr THOUSANDTH =
      Typing.literal(new BigDecimal("0.001"), DataType.Kind.DECIMAL);
  private static final Expr MILLIONTH =
      Typing.literal(new BigDecimal("0.000001"), DataType.Kind.DECIMAL);

  private TimeUnits() {}

  static String named(String name) {
    String unit = BY_NAME.get(name.toUpperCase(Locale.ROOT));
    if (unit == null) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "This unit is not supported. Write one out in the query, such as 'year', 'quarter',"
              + " 'month', 'week', 'day', 'hour', 'minute' or 'second'.");
    }
    return unit;
  }

  static Expr extract(String unit, Expr time) {
    if (time.type().is(Declared.INTERVAL) || time.type().is(Declared.TIME)) {
      return ofSpan("PART_OF_", unit, time);
    }
    return switch (unit) {
      case "YEAR", "MONTH", "DAY", "HOUR", "MINUTE" -> call(Builtin.valueOf(unit), time);
      case "QUARTER", "WEEK" -> call(Builtin.valueOf(unit + "_OF_YEAR"), time);
      case "DOY" -> call(Builtin.DAY_OF_YEAR, time);
      case "ISODOW" -> call(Builtin.DAY_OF_WEEK, time);
      case "DOW" -> call(Builtin.MOD, call(Builtin.DAY_OF_WEEK, time), Typing.integer(7));
      case "SECOND" -> call(Builtin.MULTIPLY, call(Builtin.MICROS_OF_MINUTE, time), MILLIONTH);
      case "MILLISECOND" ->
          call(Builtin.MULTIPLY, call(Builtin.MICROS_OF_MINUTE, time), THOUSANDTH);
      case "MICROSECOND" -> decimal(call(Builtin.MICROS_OF_MINUTE, time));
      case "EPOCH" -> call(Builtin.MULTIPLY, call(Builtin.EPOCH_MICROS, time), MILLIONTH);
      case "TIMEZONE" -> Instants.sessionOffset(time);
      case "TIMEZONE_HOUR" -> decimal(offset(time, 3600));
      case "TIMEZONE_MINUTE" -> decimal(call(Builtin.MOD, offset(time, 60), Typing.integer(60)));
      default -> FunctionRewriter.overload(unit + "_OF", List.of(clock(time)));
    };
  }

  static Expr truncate(String unit, Expr time) {
    if (Library.named("START_OF_" + unit, 1).isEmpty() && !unit.equals("MICROSECOND")) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "DATE_TRUNC to "
              + unit
              + " is not supported. Use a unit from MILLENNIUM to MICROSECOND.");
    } else if (time.type().is(Declared.INTERVAL)) {
      return ofSpan("TRUNCATED_TO_", unit, time);
    } else if (unit.equals("MICROSECOND")) {
      return call(Builtin.ADD_SECONDS, time, Typing.integer(0));
    }
    ScalarFunction start = Library.named("START_OF_" + unit, 1).orElseThrow();
    if (Builtin.of(start) != Builtin.FUNCTION || time.type().kind() != DataType.Kind.TIMESTAMPTZ) {
      return call(start, List.of(time));
    }
    // A millisecond is the same in every zone, and an hour that the clocks repeat is not.
    Expr zone =
        new Expr.Literal(
            (unit.equals("MILLISECOND") ? ZoneOffset.UTC : SessionZone.current()).getId(),
            DataType.TEXT);
    return call(
        Builtin.INSTANT_OF, call(start, List.of(call(Builtin.WALL_TIME, time, zone))), zone);
  }

  private static Expr ofSpan(String operation, String unit, Expr span) {
    if (Library.overloads(operation + unit, 1).stream()
        .noneMatch(function -> function.takes().get(0).accepts().test(span.type()))) {
      throw new TacitException(
          ErrorCode.INVALID_QUERY,
          span.type() + " has no unit " + unit + ". Use one such as HOUR, MINUTE or SECOND.");
    }
    return FunctionRewriter.overload(operation + unit, List.of(span));
  }

  private static Expr clock(Expr time) {
    return time.type().kind() == DataType.Kind.TIMESTAMPTZ
        ? Typing.cast(time, DataType.TIMESTAMP)
        : time;
  }

  private static Expr offset(Expr instant, int seconds) {
    return call(
        Builtin.DIVIDE,
        Typing.cast(Instants.sessionOffset(instant), DataType.BIGINT),
        Typing.integer(seconds));
  }

  private static Expr decimal(Expr whole) {
    return Typing.cast(whole, NumberTypes.ANY_DECIMAL);
  }
}
