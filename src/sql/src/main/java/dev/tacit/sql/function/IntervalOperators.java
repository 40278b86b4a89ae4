package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Interval;
import dev.tacit.protocol.table.ValueText;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.Zones;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** What the operators on intervals and times of day are lowered to. */
final class IntervalOperators {
  private static final Argument INTERVAL = Argument.INTERVAL;
  private static final Argument TIME =
      new Argument("a time of day", DataType.TIME::equals, DataType.TIME);

  /** Every span plus this has 23 digits. */
  private static final BigInteger SORT_OFFSET = BigInteger.TEN.pow(22).shiftLeft(1);

  private static final int SORT_DIGITS = 23;

  static final List<ScalarFunction> ALL =
      List.of(
          interval(
              "INTERVAL_OF",
              args ->
                  new Interval(
                      args.number(0).intValueExact(),
                      args.number(1).intValueExact(),
                      args.number(2).longValueExact()),
              Argument.NUMBER,
              Argument.NUMBER,
              Argument.NUMBER),
          interval(
              "INTERVAL_ELAPSED",
              args -> Interval.elapsed(args.number(0).longValueExact()),
              Argument.NUMBER),
          interval(
              "INTERVAL_OF_MICROS",
              args -> new Interval(0, 0, args.number(0).longValueExact()),
              Argument.NUMBER),
          interval(
              "INTERVAL_ADD", args -> args.interval(0).plus(args.interval(1)), INTERVAL, INTERVAL),
          interval("INTERVAL_NEGATE", args -> args.interval(0).negated(), INTERVAL),
          interval(
              "INTERVAL_TIMES",
              args -> args.interval(0).times(args.number(1).doubleValue()),
              INTERVAL,
              Argument.NUMBER),
          interval(
              "INTERVAL_DIVIDE",
              args -> args.interval(0).dividedBy(args.number(1).doubleValue()),
              INTERVAL,
              Argument.NUMBER),
          part("INTERVAL_MONTHS", 10, value -> BigInteger.valueOf(value.months())),
          part("INTERVAL_DAYS", 10, value -> BigInteger.valueOf(value.days())),
          part("INTERVAL_MICROS", 19, value -> BigInteger.valueOf(value.micros())),
          part("INTERVAL_SPAN", 22, Interval::span),
          ScalarFunction.of(
              "INTERVAL_SORTABLE",
              DataType.TEXT,
              args -> args.interval(0).span().add(SORT_OFFSET) + args.text(0),
              INTERVAL),
          interval(
              "INTERVAL_OF_SORTABLE",
              args ->
                  Conversions.interval(
                      args.text(0).substring(Math.min(SORT_DIGITS, args.text(0).length()))),
              Argument.TEXT),
          ScalarFunction.of(
                  "TIME_MICROS",
                  DataType.integer(11),
                  args -> BigDecimal.valueOf(micros(args)),
                  TIME)
              .neverFails(),
          ScalarFunction.of(
              "TIME_ADD",
              DataType.TIME,
              args ->
                  ValueText.clock(
                      Math.floorMod(
                          micros(args) + args.interval(1).micros() % Values.MICROS_PER_DAY,
                          Values.MICROS_PER_DAY)),
              TIME,
              INTERVAL),
          ScalarFunction.of(
              "ADD_INTERVAL",
              DataType.TIMESTAMP,
              args -> {
                Interval by = args.interval(1);
                return args.time(0)
                    .plusMonths(by.months())
                    .plusDays(by.days())
                    .plus(by.micros(), ChronoUnit.MICROS);
              },
              Argument.CLOCK,
              INTERVAL),
          ScalarFunction.of(
              "ADD_INTERVAL",
              DataType.TIMESTAMPTZ,
              args -> moved((Instant) args.get(0), args.interval(1), ZoneId.of(args.text(2))),
              Argument.INSTANT,
              INTERVAL,
              Argument.TEXT),
          ScalarFunction.of(
              "MICROS_BETWEEN",
              DataType.integer(19),
              IntervalOperators::between,
              Argument.TIME,
              Argument.TIME,
              Argument.TEXT));

  private IntervalOperators() {}

  private static ScalarFunction interval(
      String name, Function<Arguments, Interval> value, Argument... takes) {
    return ScalarFunction.of(name, DataType.INTERVAL, args -> value.apply(args).toString(), takes);
  }

  private static ScalarFunction part(String name, int digits, Function<Interval, BigInteger> part) {
    return ScalarFunction.of(
            name,
            DataType.integer(digits),
            args -> new BigDecimal(part.apply(args.interval(0))),
            INTERVAL)
        .neverFails();
  }

  private static long micros(Arguments args) {
    return Conversions.timeMicros(args.text(0));
  }

  /** Months and then days move the zone's clocks, and the rest is time that passes. */
  private static Instant moved(Instant start, Interval by, ZoneId zone) {
    Instant at = start;
    if (by.months() != 0) {
      at = Zones.instant(LocalDateTime.ofInstant(at, zone).plusMonths(by.months()), zone);
    }
    if (by.days() != 0) {
      at = Zones.instant(LocalDateTime.ofInstant(at, zone).plusDays(by.days()), zone);
    }
    return at.plus(by.micros(), ChronoUnit.MICROS);
  }

  /** Two readings of a clock differ by what they show, unless either is an instant. */
  private static BigDecimal between(Arguments args) {
    boolean instants = args.get(0) instanceof Instant || args.get(1) instanceof Instant;
    IntFunction<BigDecimal> micros =
        index ->
            Values.ordinal(
                instants && !(args.get(index) instanceof Instant)
                    ? Zones.instant(args.get(index), ZoneId.of(args.text(2)))
                    : args.get(index));
    return micros.apply(1).subtract(micros.apply(0)).setScale(0, RoundingMode.HALF_UP);
  }
}
