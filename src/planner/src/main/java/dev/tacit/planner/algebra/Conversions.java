package dev.tacit.planner.algebra;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts values between types. No message repeats a value, since it may be a secret. */
public final class Conversions {

  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:(?:[ T](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?) ?| )"
              + "(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  private Conversions() {}

  /** SQL's CAST: numbers round half away from zero and must fit. */
  public static Object cast(Object value, DataType type) {
    if (type.kind() == Kind.TEXT) {
      return value instanceof LocalDateTime
          ? Values.text(value).replace('T', ' ')
          : Values.text(value);
    }
    Object typed = value instanceof String text ? parse(text, type) : value;
    if (typed instanceof BigDecimal number && type.precision() < Typing.QUOTIENT.precision()) {
      BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
      int integerBits = type.precision() <= Typing.INTEGER.precision() ? Integer.SIZE : Long.SIZE;
      if (type.kind() == Kind.INTEGER
          ? rounded.toBigInteger().bitLength() >= integerBits
          : rounded.precision() > type.precision()) {
        throw new TacitException(
            ErrorCode.ARITHMETIC,
            "A value does not fit the type that it is cast to. Cast to a wider one.");
      }
      return rounded;
    }
    if (type.temporal()) {
      return type.kind() == Kind.DATE
          ? Values.timestamp(typed).toLocalDate()
          : Values.timestamp(typed);
    }
    return typed;
  }

  /** Reads text as a value of the type's family, without rounding a number. */
  public static Object parse(String given, DataType type) {
    String text = given.strip();
    try {
      return switch (type.kind()) {
        case TEXT -> given;
        case INTEGER, DECIMAL -> number(text);
        case DATE -> timestamp(text, false).toLocalDate();
        case TIMESTAMP -> timestamp(text, true);
        case BOOLEAN ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true", "t", "yes", "y", "on", "1" -> true;
              case "false", "f", "no", "n", "off", "0" -> false;
              default -> throw new IllegalArgumentException();
            };
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      String form =
          type.temporal()
              ? "YYYY-MM-DD, with HH:MM:SS if needed"
              : type.numeric() ? "a plain number" : "true or false";
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "The constant is not a valid " + type.kind() + ". Write it as " + form + ".");
    }
  }

  /** Refuses a number so large or small that arithmetic on it would not end. */
  public static BigDecimal bounded(BigDecimal number) {
    SqlLimit.WRITTEN_DIGITS.require(digits(number));
    return number;
  }

  static long digits(BigDecimal number) {
    return Math.max(number.precision(), Math.abs((long) number.scale()));
  }

  private static BigDecimal number(String text) {
    // Reading takes time quadratic in the digits. Half of the text leaves room for its other marks.
    SqlLimit.WRITTEN_DIGITS.require(text.length() / 2);
    return bounded(new BigDecimal(text));
  }

  private static LocalDateTime timestamp(String text, boolean toUtc) {
    Matcher parts = TIMESTAMP.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException();
    }
    LocalDateTime time =
        LocalDate.of(
                Integer.parseInt(parts.group(1)),
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)))
            .atTime(parts.group(4) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(4)));
    time = time.plusNanos(500).truncatedTo(ChronoUnit.MICROS);
    return toUtc && parts.group(5) != null
        ? time.minusSeconds(ZoneOffset.of(parts.group(5)).getTotalSeconds())
        : time;
  }
}
