package dev.tacit.sql.type;

import com.google.common.math.LongMath;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.protocol.table.Interval;
import dev.tacit.protocol.table.Moment;
import dev.tacit.protocol.table.ValueText;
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
import java.util.EnumSet;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts values between types. No message repeats a value, since it may be a secret. */
public final class Conversions {

  /** PostgreSQL counts from here, and so rounds earlier times down and later ones up. */
  private static final long MICROS_TO_2000 = 946_684_800_000_000L;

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
    return value instanceof TemporalAccessor time && !(value instanceof LocalTime)
        ? WRITTEN.format(time) + (time.get(ChronoField.YEAR) < 1 ? " BC" : "")
        : Values.text(value);
  }

  /** Whether PostgreSQL has that cast. */
  public static boolean casts(DataType source, DataType target) {
    return source.characters()
        || target.characters()
        || source.sameFamily(target)
        || EnumSet.of(source.kind(), target.kind()).equals(EnumSet.of(Kind.BOOLEAN, Kind.INTEGER))
        || (source.is(Declared.TIME) && target.is(Declared.INTERVAL))
        || (target.is(Declared.TIME)
            && (source.is(Declared.INTERVAL) || (source.temporal() && source.kind() != Kind.DATE)));
  }

  /** SQL's CAST, but for instants and the sizes of types other than CHAR. */
  public static Object cast(Object value, DataType source, DataType target) {
    if (target.heldAsText()) {
      return toText(value, source, target);
    } else if (value instanceof Boolean flag && target.numeric()) {
      return Values.ordinal(flag);
    }
    if (!(value instanceof BigDecimal number)) {
      return exact(value, target);
    }
    if (target.kind() == Kind.BOOLEAN) {
      return number.signum() != 0;
    } else if (target.is(Declared.REAL)) {
      return source.floating() ? DoubleMath.narrowed(number) : DoubleMath.nearestReal(number);
    } else if (target.floating()) {
      return DoubleMath.nearest(number);
    } else if (source.floating()) {
      int digits =
          source.is(Declared.REAL) ? Doubles.FAITHFUL_REAL_DIGITS : Doubles.FAITHFUL_DIGITS;
      return exact(
          target.kind() == Kind.INTEGER
              ? DoubleMath.whole(number)
              : DoubleMath.numeric(number, digits),
          target);
    }
    return exact(number, target);
  }

  private static String toText(Object value, DataType source, DataType target) {
    if (target.is(Declared.TIME) && !source.characters() && !source.is(Declared.TIME)) {
      return value instanceof String interval
          ? ValueText.clock(Math.floorMod(interval(interval).micros(), Values.MICROS_PER_DAY))
          : ValueText.text(Values.timestamp(value).toLocalTime());
    }
    String text =
        value instanceof BigDecimal number && source.floating()
            ? source.is(Declared.REAL)
                ? Doubles.text((float) number.doubleValue())
                : Doubles.text(number.doubleValue())
            : text(value);
    if (source.is(Declared.CHAR)) {
      text =
          target.equals(DataType.CHAR)
              ? ValueText.padded(text, Objects.requireNonNullElse(source.size(), 0))
              : ValueText.unpadded(text);
    }
    return (String) parse(target.is(Declared.CHAR) ? cut(text, target) : text, target);
  }

  /** No more of the text than the type's length allows. */
  public static String cut(String text, DataType type) {
    Integer length = type.size();
    return length == null || text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length));
  }

  /** A timestamp, an instant, a time of day or an interval, with so many digits of a second. */
  public static Object roundTime(Object time, int digits) {
    long unit = LongMath.pow(10, 6 - Math.max(0, Math.min(6, digits)));
    LongUnaryOperator round =
        micros ->
            LongMath.checkedMultiply(LongMath.divide(micros, unit, RoundingMode.HALF_UP), unit);
    if (time instanceof String text) {
      // A time of day is spelled as the interval since midnight is.
      Interval value = interval(text);
      return new Interval(value.months(), value.days(), round.applyAsLong(value.micros()))
          .toString();
    }
    long micros = Values.ordinal(time).setScale(0, RoundingMode.HALF_UP).longValueExact();
    return Values.fromOrdinal(
        BigDecimal.valueOf(round.applyAsLong(micros - MICROS_TO_2000) + MICROS_TO_2000),
        time instanceof Instant ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP);
  }

  public static Interval interval(String text) {
    return interval(text, Interval.Field.YEAR, Interval.Field.SECOND);
  }

  public static Interval interval(String text, Interval.Field first, Interval.Field last) {
    return read(DataType.INTERVAL, () -> Interval.parse(text, first, last));
  }

  public static long timeMicros(String text) {
    return read(DataType.TIME, () -> ValueText.timeMicros(text));
  }

  /** Numbers round half away from zero, and must fit. */
  private static Object exact(Object value, DataType type) {
    if (type.kind() == Kind.INTEGER
        && value instanceof String text
        && !text.strip().matches("[+-]?\\d++")) {
      // A number is rounded, and a text is not.
      throw malformed(type);
    }
    Object typed = value instanceof String text ? parse(text, type) : value;
    if (typed instanceof BigDecimal number && type.precision() < NumberTypes.QUOTIENT.precision()) {
      BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
      if (!fits(rounded, type)) {
        throw new TacitException(
            ErrorCode.ARITHMETIC,
            "A value does not fit the type that it is cast to. Cast to a wider one.");
      }
      return rounded;
    }
    if (type.temporal() && !(typed instanceof Instant)) {
      return type.kind() == Kind.DATE
          ? Values.timestamp(typed).toLocalDate()
          : Values.timestamp(typed);
    }
    return typed;
  }

  /** Whether an exact type holds a number of its scale. */
  public static boolean fits(BigDecimal number, DataType type) {
    int bits =
        type.is(Declared.SMALLINT)
            ? Short.SIZE
            : type.is(Declared.INTEGER) || type.equals(NumberTypes.INTEGER)
                ? Integer.SIZE
                : Long.SIZE;
    return type.kind() == Kind.INTEGER
        ? number.toBigInteger().bitLength() < bits
        : number.precision() <= type.precision();
  }

  /** Reads text as a value of the type's family, without rounding an exact number or cutting it. */
  public static Object parse(String given, DataType type) {
    String text = given.strip();
    Declared declared = type.declared();
    return read(
        type,
        () ->
            switch (type.kind()) {
              case TEXT ->
                  declared == null
                      ? given
                      : declared == Declared.CHAR && type.size() != null
                          ? ValueText.unpadded(given)
                          : ValueText.read(given, declared);
              case INTEGER, DECIMAL -> number(text);
              case DOUBLE ->
                  declared == Declared.REAL
                      ? DoubleMath.nearestReal(number(text))
                      : DoubleMath.nearest(number(text));
              // As in PostgreSQL, a type without a zone drops one that is written.
              case DATE -> written(text).time.toLocalDate();
              case TIMESTAMP -> written(text).time;
              case TIMESTAMPTZ -> instant(text, SessionZone.current());
              case BOOLEAN ->
                  switch (text.toLowerCase(Locale.ROOT)) {
                    case "true", "tru", "tr", "t", "yes", "ye", "y", "on", "1" -> true;
                    case "false", "fals", "fal", "fa", "f", "no", "n", "off", "of", "0" -> false;
                    default -> throw new IllegalArgumentException();
                  };
            });
  }

  private static <T> T read(DataType type, Supplier<T> reading) {
    try {
      return reading.get();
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
    return new TacitException(
        ErrorCode.INVALID_PARAMETER,
        "A text is not a valid "
            + (type.heldAsText() ? type.ofValue() : type.kind())
            + ". Write it as "
            + form(type)
            + ".");
  }

  /** How a value of the type is written, for a message. */
  public static String form(DataType type) {
    return switch (type.kind()) {
      case DATE, TIMESTAMP -> "YYYY-MM-DD, with HH:MM:SS if needed";
      case TIMESTAMPTZ -> "YYYY-MM-DD, with HH:MM:SS and an offset such as -05:00 if needed";
      case INTEGER, DECIMAL -> "a plain number";
      case DOUBLE -> "a finite number; for NaN or an infinity, use NULL";
      case BOOLEAN -> "true or false";
      case TEXT ->
          switch (Objects.requireNonNullElse(type.declared(), Declared.CHAR)) {
            case TIME -> "HH:MM:SS";
            case INTERVAL -> "counts and units, such as 1 year 2 months 3 days 04:05:06";
            case UUID -> "32 hexadecimal digits, with hyphens if you like";
            case BYTEA -> "\\x and two hexadecimal digits for each byte";
            case JSONB -> "JSON";
            default -> "text";
          };
    };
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
