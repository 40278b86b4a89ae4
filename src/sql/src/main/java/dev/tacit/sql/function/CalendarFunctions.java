package dev.tacit.sql.function;

import static dev.tacit.sql.function.Argument.NUMBER;
import static dev.tacit.sql.function.Argument.WHOLE;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Interval;
import dev.tacit.protocol.table.ValueText;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.type.DoubleMath;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/** Functions that make times. */
final class CalendarFunctions {
  /** PostgreSQL's range of timestamps. */
  static final LocalDate FIRST_DAY = LocalDate.of(-4713, 11, 24);

  /** Tacit's microseconds since 1970 end a little before PostgreSQL's since 2000. */
  private static final int LAST_YEAR = 294_246;

  private static final Argument WIDTH =
      Argument.INTERVAL.checked(String.class, text -> width(Interval.parse(text)));

  private static final List<ScalarFunction> FIXED =
      List.of(
          ScalarFunction.of(
                  "DATE_BIN",
                  DataType.TIMESTAMP,
                  args -> bin(args, DataType.TIMESTAMP),
                  WIDTH,
                  new Argument("a time", Argument.CLOCK.accepts(), DataType.TEXT),
                  Argument.TIME)
              .neverFails(),
          ScalarFunction.of(
                  "DATE_BIN",
                  DataType.TIMESTAMPTZ,
                  args -> bin(args, DataType.TIMESTAMPTZ),
                  WIDTH,
                  Argument.TIME,
                  Argument.TIME)
              .neverFails(),
          ScalarFunction.of(
              "MAKE_TIME",
              DataType.TIME,
              args -> ValueText.clock(microsOfDay(args, 0)),
              WHOLE,
              WHOLE,
              NUMBER),
          ScalarFunction.of(
              "MAKE_DATE", DataType.DATE, CalendarFunctions::date, WHOLE, WHOLE, WHOLE),
          ScalarFunction.of(
              "MAKE_TIMESTAMP",
              DataType.TIMESTAMP,
              args -> date(args).atStartOfDay().plus(microsOfDay(args, 3), ChronoUnit.MICROS),
              WHOLE,
              WHOLE,
              WHOLE,
              WHOLE,
              WHOLE,
              NUMBER),
          ScalarFunction.of(
              "TO_TIMESTAMP", DataType.TIMESTAMPTZ, args -> ofEpoch(args.number(0)), NUMBER));

  static final List<ScalarFunction> ALL =
      Stream.of(
              FIXED.stream(),
              ScalarFunction.of(
                      "AGE_BETWEEN",
                      DataType.INTERVAL,
                      args -> age(args).toString(),
                      Argument.TIME,
                      Argument.TIME,
                      Argument.TEXT)
                  .neverFails()
                  .internal()
                  .optionalAfter(2),
              ScalarFunction.of(
                      "MAKE_INTERVAL",
                      DataType.INTERVAL,
                      args -> interval(args).toString(),
                      WHOLE,
                      WHOLE,
                      WHOLE,
                      WHOLE,
                      WHOLE,
                      WHOLE,
                      NUMBER)
                  .optionalAfter(1))
          .flatMap(functions -> functions)
          .toList();

  private CalendarFunctions() {}

  private static long width(Interval width) {
    if (width.months() != 0 || width.span().signum() <= 0 || width.span().bitLength() > 60) {
      throw Arguments.invalid(
          "DATE_BIN takes a positive width of days or less, up to 36,000 years. For months and"
              + " years, use DATE_TRUNC.");
    }
    return width.span().longValue();
  }

  private static Object bin(Arguments args, DataType type) {
    BigInteger time = Values.ordinal(args.get(1)).toBigInteger();
    BigInteger since = time.subtract(Values.ordinal(args.get(2)).toBigInteger());
    return Values.fromOrdinal(
        new BigDecimal(time.subtract(since.mod(BigInteger.valueOf(width(args.interval(0)))))),
        type);
  }

  /** The fields are subtracted one by one, and a month is borrowed at the earlier time's length. */
  private static Interval age(Arguments args) {
    boolean instants =
        args.values().stream().anyMatch(Instant.class::isInstance)
            || (args.get(0) instanceof LocalDate && args.get(1) instanceof LocalDate);
    IntFunction<ZonedDateTime> zoned =
        i -> instants ? args.instant(i).atZone(args.zone()) : args.time(i).atZone(ZoneOffset.UTC);
    boolean negative = zoned.apply(0).isBefore(zoned.apply(1));
    ZonedDateTime late = zoned.apply(negative ? 1 : 0);
    ZonedDateTime early = zoned.apply(negative ? 0 : 1);
    long micros = late.getLong(ChronoField.MICRO_OF_DAY) - early.getLong(ChronoField.MICRO_OF_DAY);
    int days = late.getDayOfMonth() - early.getDayOfMonth() - (micros < 0 ? 1 : 0);
    int months = (int) ChronoUnit.MONTHS.between(YearMonth.from(early), YearMonth.from(late));
    Interval age =
        new Interval(
            days < 0 ? months - 1 : months,
            days < 0 ? days + early.toLocalDate().lengthOfMonth() : days,
            Math.floorMod(micros, Values.MICROS_PER_DAY));
    return negative ? age.negated() : age;
  }

  /** From years, months, weeks, days, hours, minutes and seconds. */
  private static Interval interval(Arguments args) {
    IntFunction<BigDecimal> given =
        i -> i < args.values().size() ? args.number(i) : BigDecimal.ZERO;
    IntToLongFunction whole = i -> given.apply(i).intValueExact();
    long minutes = 60 * whole.applyAsLong(4) + whole.applyAsLong(5);
    return new Interval(
        Math.toIntExact(12 * whole.applyAsLong(0) + whole.applyAsLong(1)),
        Math.toIntExact(7 * whole.applyAsLong(2) + whole.applyAsLong(3)),
        Math.addExact(
            Math.multiplyExact(minutes, Interval.MICROS_PER_MINUTE),
            DoubleMath.whole(BigDecimal.valueOf(given.apply(6).doubleValue() * 1e6))
                .longValueExact()));
  }

  /** A negative year is before Christ, and there is no year 0. */
  private static LocalDate date(Arguments args) {
    int year = args.count(0);
    try {
      if (year != 0) {
        return inRange(LocalDate.of(year < 0 ? year + 1 : year, args.count(1), args.count(2)));
      }
    } catch (DateTimeException e) {
      throw noSuchTime();
    }
    throw noSuchTime();
  }

  /** From hours, minutes and seconds, up to 24:00:00. A minute may have a leap second. */
  private static long microsOfDay(Arguments args, int first) {
    int hour = args.count(first);
    int minute = args.count(first + 1);
    double fraction = Math.rint(args.number(first + 2).doubleValue() * 1e6);
    double micros = (hour * 60.0 + minute) * 60e6 + fraction;
    if (Math.min(hour, minute) < 0
        || minute > 59
        || fraction < 0
        || fraction > 60e6
        || micros > Values.MICROS_PER_DAY) {
      throw noSuchTime();
    }
    return (long) micros;
  }

  /** PostgreSQL rounds a double that counts from the year 2000. */
  private static Instant ofEpoch(BigDecimal seconds) {
    Instant millennium = Instant.parse("2000-01-01T00:00:00Z");
    double micros = Math.rint((seconds.doubleValue() - millennium.getEpochSecond()) * 1e6);
    Instant instant = millennium.plus((long) micros, ChronoUnit.MICROS);
    inRange(LocalDate.ofInstant(instant, ZoneOffset.UTC));
    return instant;
  }

  private static LocalDate inRange(LocalDate day) {
    if (day.isBefore(FIRST_DAY) || day.getYear() > LAST_YEAR) {
      throw noSuchTime();
    }
    return day;
  }

  private static TacitException noSuchTime() {
    return Arguments.invalid(
        "A date or a time is out of range, as month 13 or February 30 is. Leave such values out"
            + " with WHERE or CASE, and give TO_TIMESTAMP seconds, not milliseconds.");
  }
}
