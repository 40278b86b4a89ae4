package dev.tacit.sql.type;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Moment;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts values between types. No message repeats a value, since it may be a secret. */
public final class Conversions {

  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:(?:[ T](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?) ?| )"
              + "([A-Za-z][-+/\\w]*|[+-][\\d:]+)?)?");

  private static final DateTimeFormatter WRITTEN =
      new DateTimeFormatterBuilder()
          .appendValue(ChronoField.YEAR_OF_ERA, 4, 9, SignStyle.NORMAL)
          .appendPattern("-MM-dd")
          .optionalStart()
          .appendPattern(" HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .optionalEnd()
          .optionalStart()
          .appendOffset("+HH:mm:ss", "+00")
          .optionalEnd()
          .toFormatter(Locale.ROOT);

  private Conversions() {}

  /** PostgreSQL's text for a value of an answer. A Boolean is a word, as in a cast. */
  public static String text(Object value) {
    if (value instanceof Moment moment) {
      return text(moment.clock());
    }
    return value instanceof TemporalAccessor time
        ? WRITTEN.format(time) + (time.get(ChronoField.YEAR) < 1 ? " BC" : "")
        : Values.text(value);
  }

  /** SQL's CAST, but for doubles and instants: numbers round half away from zero and must fit. */
  public static Object cast(Object value, DataType type) {
    if (type.kind() == Kind.TEXT) {
      return text(value);
    }
    if (type.kind() == Kind.INTEGER
        && value instanceof String text
        && !text.strip().matches("[+-]?\\d++")) {
      // A number is rounded, and a text is not.
      throw malformed(type);
    }
    Object typed = value instanceof String text ? parse(text, type) : value;
    if (typed instanceof BigDecimal number && type.precision() < NumberTypes.QUOTIENT.precision()) {
      BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
      int integerBits =
          type.precision() <= NumberTypes.INTEGER.precision() ? Integer.SIZE : Long.SIZE;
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
        case DOUBLE -> DoubleMath.nearest(number(text));
        // As in PostgreSQL, a type without a zone drops one that is written.
        case DATE -> written(text).time.toLocalDate();
        case TIMESTAMP -> written(text).time;
        case TIMESTAMPTZ -> instant(text, SessionZone.current());
        case BOOLEAN ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true", "t", "yes", "y", "on", "1" -> true;
              case "false", "f", "no", "n", "off", "0" -> false;
              default -> throw new IllegalArgumentException();
            };
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      throw malformed(type);
    }
  }

  /** Reads an instant, which is in {@code zone} unless the text names its own. */
  public static Instant instant(String text, ZoneId zone) {
    try {
      Written written = written(text.strip());
      return Zones.instant(written.time, Objects.requireNonNullElse(written.zone, zone));
    } catch (IllegalArgumentException | DateTimeException e) {
      throw malformed(DataType.TIMESTAMPTZ);
    }
  }

  private static TacitException malformed(DataType type) {
    String form =
        switch (type.kind()) {
          case DATE, TIMESTAMP -> "YYYY-MM-DD, with HH:MM:SS if needed";
          case TIMESTAMPTZ -> "YYYY-MM-DD, with HH:MM:SS and an offset such as -05:00 if needed";
          case INTEGER, DECIMAL -> "a plain number";
          case DOUBLE -> "a finite number; for NaN or an infinity, use NULL";
          case BOOLEAN, TEXT -> "true or false";
        };
    return new TacitException(
        ErrorCode.INVALID_PARAMETER,
        "The constant is not a valid " + type.kind() + ". Write it as " + form + ".");
  }

  /** Refuses a number so large or small that arithmetic on it would not end. */
  public static BigDecimal bounded(BigDecimal number) {
    SqlLimit.WRITTEN_DIGITS.require(digits(number));
    return number;
  }

  public static long digits(BigDecimal number) {
    return Math.max(number.precision(), Math.abs((long) number.scale()));
  }

  private static BigDecimal number(String text) {
    // Reading takes time quadratic in the digits. Half of the text leaves room for its other marks.
    SqlLimit.WRITTEN_DIGITS.require(text.length() / 2);
    return bounded(new BigDecimal(text));
  }

  private record Written(LocalDateTime time, @Nullable ZoneId zone) {}

  private static Written written(String text) {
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
    return new Written(
        time.plusNanos(500).truncatedTo(ChronoUnit.MICROS),
        parts.group(5) == null ? null : Zones.suffix(parts.group(5)));
  }
}
