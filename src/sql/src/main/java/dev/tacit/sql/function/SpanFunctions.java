package dev.tacit.sql.function;

import static dev.tacit.protocol.table.Interval.MICROS_PER_HOUR;
import static dev.tacit.protocol.table.Interval.MICROS_PER_MINUTE;
import static dev.tacit.protocol.table.Interval.MICROS_PER_SECOND;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Interval;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** The units of intervals and of times of day, for EXTRACT and DATE_TRUNC. */
final class SpanFunctions {

  /** In an epoch a year has 365.25 days. */
  private static final long SECONDS_PER_YEAR = 31_557_600;

  private static final long SECONDS_PER_DAY = 86_400;

  static final List<ScalarFunction> ALL =
      List.of(
          calendar("MILLENNIUM", span -> span.months() / 12_000),
          calendar("CENTURY", span -> span.months() / 1200),
          calendar("DECADE", span -> span.months() / 120),
          calendar("YEAR", span -> span.months() / 12),
          calendar("QUARTER", span -> span.months() % 12 / 3 + 1),
          calendar("MONTH", span -> span.months() % 12),
          calendar("DAY", Interval::days),
          clock("HOUR", 0, span -> span.micros() / MICROS_PER_HOUR),
          clock("MINUTE", 0, span -> span.micros() / MICROS_PER_MINUTE % 60),
          clock("SECOND", 6, span -> span.micros() % MICROS_PER_MINUTE),
          clock("MILLISECOND", 3, span -> span.micros() % MICROS_PER_MINUTE),
          clock("MICROSECOND", 0, span -> span.micros() % MICROS_PER_MINUTE),
          part("EPOCH", DataType.decimal(23, 6), Argument.INTERVAL_OR_TIME, SpanFunctions::epoch),
          months("MILLENNIUM", 12_000),
          months("CENTURY", 1200),
          months("DECADE", 120),
          months("YEAR", 12),
          months("QUARTER", 3),
          months("MONTH", 1),
          truncation("DAY", span -> span.truncatedTo(Interval.Field.DAY)),
          micros("HOUR", MICROS_PER_HOUR),
          micros("MINUTE", MICROS_PER_MINUTE),
          micros("SECOND", MICROS_PER_SECOND),
          micros("MILLISECOND", 1000),
          micros("MICROSECOND", 1));

  private SpanFunctions() {}

  private static ScalarFunction part(
      String unit, DataType type, Argument takes, Function<Interval, BigDecimal> value) {
    return ScalarFunction.of("PART_OF_" + unit, type, args -> value.apply(args.interval(0)), takes)
        .neverFails();
  }

  private static ScalarFunction calendar(String unit, ToLongFunction<Interval> value) {
    return part(
        unit,
        DataType.decimal(10, 0),
        Argument.INTERVAL,
        span -> BigDecimal.valueOf(value.applyAsLong(span)));
  }

  private static ScalarFunction clock(String unit, int scale, ToLongFunction<Interval> unscaled) {
    return part(
        unit,
        DataType.decimal(10, scale),
        Argument.INTERVAL_OR_TIME,
        span -> BigDecimal.valueOf(unscaled.applyAsLong(span), scale));
  }

  private static BigDecimal epoch(Interval span) {
    long days = (long) (span.months() % 12) * Interval.DAYS_PER_MONTH + span.days();
    return BigDecimal.valueOf(span.months() / 12 * SECONDS_PER_YEAR + days * SECONDS_PER_DAY)
        .add(BigDecimal.valueOf(span.micros(), 6));
  }

  private static ScalarFunction truncation(String unit, UnaryOperator<Interval> value) {
    return ScalarFunction.of(
            "TRUNCATED_TO_" + unit,
            DataType.INTERVAL,
            args -> value.apply(args.interval(0)).toString(),
            Argument.INTERVAL)
        .neverFails();
  }

  private static ScalarFunction months(String unit, int size) {
    return truncation(unit, span -> new Interval(span.months() / size * size, 0, 0));
  }

  private static ScalarFunction micros(String unit, long size) {
    return truncation(
        unit, span -> new Interval(span.months(), span.days(), span.micros() / size * size));
  }
}
