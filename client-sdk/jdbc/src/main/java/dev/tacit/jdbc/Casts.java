package dev.tacit.jdbc;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.protocol.table.ValueText;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.type.Conversions;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Converts a value to the class that a caller asks for, or refuses if part of it would be lost.
 * Only a float or a double is approximate.
 */
final class Casts {
  private static final Set<Class<?>> TIMES =
      Set.of(
          LocalDate.class,
          LocalDateTime.class,
          Instant.class,
          OffsetDateTime.class,
          ZonedDateTime.class,
          Date.class,
          Timestamp.class,
          java.util.Date.class);

  private Casts() {}

  /**
   * Takes any value that a {@link dev.tacit.sdk.Row} gives.
   *
   * @param calendar gives the zone of a {@link Date} or a {@link Timestamp}
   */
  static Object to(Class<?> type, Object value, @Nullable Calendar calendar) throws SQLException {
    if (type == Object.class) {
      return standard(value);
    } else if (type.isInstance(value)) {
      return value;
    } else if (type == String.class) {
      return Conversions.text(value);
    } else if (type == Reader.class) {
      return new StringReader(Conversions.text(value));
    } else if (type == InputStream.class && value instanceof byte[] bytes) {
      return new ByteArrayInputStream(bytes);
    } else if (type == UUID.class && value instanceof String text) {
      return UUID.fromString((String) parse(text, DataType.UUID));
    } else if (type == LocalTime.class && value instanceof String text) {
      return ValueText.value((String) parse(text, DataType.TIME), DataType.TIME);
    } else if (value instanceof LocalTime time) {
      return timeOfDay(type, time, calendar);
    } else if (type == Boolean.class) {
      return parse(
          value instanceof BigDecimal number
              ? number.stripTrailingZeros().toPlainString()
              : Values.text(value),
          DataType.BOOLEAN);
    } else if (Number.class.isAssignableFrom(type) && !(value instanceof Temporal)) {
      return number(
          type,
          value instanceof Boolean flag
              ? Values.ordinal(flag)
              : value instanceof Double number
                  ? exact(number, type)
                  : value instanceof Float number && type != BigDecimal.class
                      ? new BigDecimal(number.doubleValue())
                      : (BigDecimal) parse(Values.text(value), DataType.BIGINT));
    } else if (TIMES.contains(type) && value instanceof OffsetDateTime moment) {
      return instant(type, moment, calendar);
    } else if (TIMES.contains(type) && value instanceof String text) {
      // Text with an offset gives its time in UTC, which is what the classes with a zone take it
      // for.
      return time(
          type,
          LocalDateTime.ofInstant((Instant) parse(text, DataType.TIMESTAMPTZ), ZoneOffset.UTC),
          calendar);
    } else if (TIMES.contains(type) && value instanceof Temporal) {
      return time(type, Values.timestamp(value), calendar);
    }
    throw impossible(value, type);
  }

  /** The class that JDBC gives the value's type, unless that cannot hold the value. */
  private static Object standard(Object value) {
    try {
      return value instanceof LocalDate day
          ? WallClock.date(day, null)
          : value instanceof LocalDateTime time
              ? WallClock.timestamp(time, null)
              : value instanceof LocalTime time ? timeOfDay(Time.class, time, null) : value;
    } catch (SQLException skipped) {
      return value;
    }
  }

  private static Object timeOfDay(Class<?> type, LocalTime time, @Nullable Calendar calendar)
      throws SQLException {
    if (type != Time.class) {
      throw impossible(time, type);
    } else if (!time.truncatedTo(ChronoUnit.MILLIS).equals(time)) {
      throw Failures.of(
          Failures.TIME_OUT_OF_RANGE,
          "A Time would lose the value's microseconds. Read it with getObject as a LocalTime.");
    }
    return new Time(
        WallClock.timestamp(LocalDate.EPOCH.atTime(time), calendar).toInstant().toEpochMilli());
  }

  private static Object number(Class<?> type, BigDecimal number) throws SQLException {
    try {
      if (type == Long.class) {
        return number.longValueExact();
      } else if (type == Integer.class) {
        return number.intValueExact();
      } else if (type == Short.class) {
        return number.shortValueExact();
      } else if (type == Byte.class) {
        return number.byteValueExact();
      } else if (type == BigInteger.class) {
        return number.toBigIntegerExact();
      }
    } catch (ArithmeticException e) {
      throw doesNotFit(type);
    }
    if (type == Double.class || type == Float.class) {
      Number near =
          type == Double.class ? (Number) number.doubleValue() : (Number) number.floatValue();
      if (Double.isInfinite(near.doubleValue())
          || (near.doubleValue() == 0 && number.signum() != 0)) {
        throw doesNotFit(type);
      }
      return near;
    } else if (!type.isInstance(number)) {
      throw impossible(number, type);
    }
    return number;
  }

  static BigDecimal scaled(BigDecimal number, int scale) throws SQLException {
    if (number.stripTrailingZeros().scale() > scale) {
      throw Failures.of(
          Failures.NUMBER_OUT_OF_RANGE,
          "The value has more digits than that scale. Leave the scale out.");
    }
    return number.setScale(scale, RoundingMode.UNNECESSARY);
  }

  /** A large double is a whole number with more digits than it prints. */
  private static BigDecimal exact(double number, Class<?> type) {
    return type == BigDecimal.class ? Doubles.decimal(number) : new BigDecimal(number);
  }

  /** The classes without a zone get the clock of the session's. */
  private static Object instant(Class<?> type, OffsetDateTime moment, @Nullable Calendar calendar)
      throws SQLException {
    if (type == Instant.class) {
      return moment.toInstant();
    } else if (type == ZonedDateTime.class) {
      return moment.toZonedDateTime();
    }
    return type.isAssignableFrom(Timestamp.class)
        ? Timestamp.from(moment.toInstant())
        : time(type, moment.toLocalDateTime(), calendar);
  }

  private static Object time(Class<?> type, LocalDateTime time, @Nullable Calendar calendar)
      throws SQLException {
    if (type == LocalDate.class || type == Date.class) {
      if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
        throw Failures.of(
            Failures.TIME_OUT_OF_RANGE,
            "A date would lose the value's time of day. Use a timestamp, or CAST it to DATE.");
      }
      return type == Date.class ? WallClock.date(time.toLocalDate(), calendar) : time.toLocalDate();
    } else if (type == Instant.class) {
      return time.toInstant(ZoneOffset.UTC);
    } else if (type == OffsetDateTime.class) {
      return time.atOffset(ZoneOffset.UTC);
    } else if (type == ZonedDateTime.class) {
      return time.atZone(ZoneOffset.UTC);
    }
    return type == LocalDateTime.class ? time : WallClock.timestamp(time, calendar);
  }

  private static Object parse(String text, DataType type) throws SQLException {
    try {
      return Conversions.parse(text, type);
    } catch (TacitException e) {
      throw Failures.of(
          Failures.BAD_CAST,
          "The value is not "
              + (type.numeric() ? "a finite number" : "a valid " + type)
              + ". Use its own type.");
    }
  }

  private static SQLException doesNotFit(Class<?> type) {
    return Failures.of(
        Failures.NUMBER_OUT_OF_RANGE,
        "The value has a fraction or a size that "
            + type.getSimpleName()
            + " cannot hold. Use BigDecimal.");
  }

  private static SQLException impossible(Object value, Class<?> type) {
    return Failures.of(
        Failures.BAD_CAST,
        "There is no conversion from "
            + value.getClass().getSimpleName()
            + " to "
            + type.getSimpleName()
            + ". Use the value's own type, or String.");
  }
}
