package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.type.DecimalMath;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** Functions of dates and timestamps, on a calendar without zones. */
final class TimeFunctions {
  static final List<ScalarFunction> ALL =
      List.of(
          field("QUARTER_OF_YEAR", IsoFields.QUARTER_OF_YEAR).inDuckDb("quarter(%s)"),
          field("WEEK_OF_YEAR", IsoFields.WEEK_OF_WEEK_BASED_YEAR).inDuckDb("week(%s)"),
          field("DAY_OF_WEEK", ChronoField.DAY_OF_WEEK).inDuckDb("isodow(%s)"),
          field("DAY_OF_YEAR", ChronoField.DAY_OF_YEAR).inDuckDb("dayofyear(%s)"),
          ScalarFunction.of(
                  "EPOCH_MICROS",
                  DataType.integer(18),
                  args -> Values.ordinal(args.get(0)).setScale(0, RoundingMode.HALF_UP),
                  Argument.TIME)
              .inDuckDb("epoch_us(CAST(%s AS TIMESTAMP))"),
          ScalarFunction.of(
                  "MICROS_OF_MINUTE",
                  NumberTypes.INTEGER,
                  args ->
                      BigDecimal.valueOf(
                          args.time(0).getLong(ChronoField.MICRO_OF_DAY) % 60_000_000),
                  Argument.TIME)
              .inDuckDb("microsecond(CAST(%s AS TIMESTAMP))"),
          ofYear("DECADE_OF", year -> Math.floorDiv(year, 10)),
          ofYear("CENTURY_OF", year -> period(year, 100)),
          ofYear("MILLENNIUM_OF", year -> period(year, 1000)),
          number("ISOYEAR_OF", t -> period(t.get(IsoFields.WEEK_BASED_YEAR), 1)),
          ScalarFunction.of(
                  "JULIAN_OF", NumberTypes.QUOTIENT, args -> julian(args.get(0)), Argument.TIME)
              .neverFails(),
          years("MILLENNIUM", year -> Math.floorDiv(year - 1, 1000) * 1000 + 1),
          years("CENTURY", year -> Math.floorDiv(year - 1, 100) * 100 + 1),
          years("DECADE", year -> Math.floorDiv(year, 10) * 10),
          truncation("MILLISECOND", t -> t.truncatedTo(ChronoUnit.MILLIS)),
          start("year", t -> day(t).withDayOfYear(1)),
          start("quarter", t -> day(t).with(IsoFields.DAY_OF_QUARTER, 1)),
          start("month", t -> day(t).withDayOfMonth(1)),
          start("week", t -> day(t).with(DayOfWeek.MONDAY)),
          start("day", TimeFunctions::day),
          start("hour", t -> t.truncatedTo(ChronoUnit.HOURS)),
          start("minute", t -> t.truncatedTo(ChronoUnit.MINUTES)),
          start("second", t -> t.truncatedTo(ChronoUnit.SECONDS)));

  private TimeFunctions() {}

  private static ScalarFunction field(String name, TemporalField field) {
    return ScalarFunction.of(
        name,
        DataType.decimal(3, 0),
        args -> BigDecimal.valueOf(args.time(0).getLong(field)),
        Argument.TIME);
  }

  private static ScalarFunction number(String name, ToIntFunction<LocalDateTime> value) {
    return ScalarFunction.of(
            name,
            DataType.decimal(7, 0),
            args -> BigDecimal.valueOf(value.applyAsInt(args.time(0))),
            Argument.TIME)
        .neverFails();
  }

  private static ScalarFunction ofYear(String name, IntUnaryOperator value) {
    return number(name, time -> value.applyAsInt(time.getYear()));
  }

  /** The number of a period of that many years. The first starts with year 1, and none is 0. */
  private static int period(int year, int years) {
    return Math.floorDiv(year - 1, years) + (year > 0 ? 1 : 0);
  }

  private static BigDecimal julian(Object time) {
    LocalDateTime clock = Values.timestamp(time);
    BigDecimal day = BigDecimal.valueOf(clock.getLong(JulianFields.JULIAN_DAY));
    return time instanceof LocalDate
        ? day
        : day.add(
            DecimalMath.divide(
                BigDecimal.valueOf(clock.getLong(ChronoField.MICRO_OF_DAY)),
                BigDecimal.valueOf(Values.MICROS_PER_DAY)));
  }

  private static ScalarFunction start(String unit, UnaryOperator<LocalDateTime> value) {
    return truncation(unit.toUpperCase(Locale.ROOT), value)
        .inDuckDb("date_trunc('" + unit + "', CAST(%s AS TIMESTAMP))");
  }

  private static ScalarFunction years(String unit, IntUnaryOperator first) {
    return truncation(
        unit, t -> LocalDate.ofYearDay(first.applyAsInt(t.getYear()), 1).atStartOfDay());
  }

  private static ScalarFunction truncation(String unit, UnaryOperator<LocalDateTime> value) {
    return ScalarFunction.of(
            "START_OF_" + unit,
            DataType.TIMESTAMP,
            args -> value.apply(args.time(0)),
            Argument.TIME)
        .neverFails();
  }

  private static LocalDateTime day(LocalDateTime time) {
    return time.truncatedTo(ChronoUnit.DAYS);
  }
}
