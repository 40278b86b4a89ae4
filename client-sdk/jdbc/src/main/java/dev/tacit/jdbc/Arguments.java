package dev.tacit.jdbc;

import dev.tacit.protocol.table.Interval;
import dev.tacit.protocol.table.Moment;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns what JDBC's setters take into what the SDK binds. The column then gives it its type. */
final class Arguments {
  private Arguments() {}

  /**
   * An immutable copy of the value.
   *
   * @param type one of {@link Types}; a type that Tacit lacks leaves the value as it is
   * @param calendar gives the zone of a {@link Date}
   */
  static @Nullable Object of(@Nullable Object value, int type, @Nullable Calendar calendar)
      throws SQLException {
    if (value == null) {
      return null;
    }
    List<?> items = items(value);
    if (items != null) {
      List<@Nullable Object> list = new ArrayList<>();
      for (Object item : items) {
        list.add(of(item, type, calendar));
      }
      return list;
    }
    Class<?> target =
        switch (type) {
          case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Long.class;
          case Types.DECIMAL, Types.NUMERIC, Types.REAL, Types.FLOAT, Types.DOUBLE ->
              BigDecimal.class;
          case Types.CHAR,
              Types.VARCHAR,
              Types.LONGVARCHAR,
              Types.NCHAR,
              Types.NVARCHAR,
              Types.LONGNVARCHAR ->
              String.class;
          case Types.BIT, Types.BOOLEAN -> Boolean.class;
          case Types.DATE -> LocalDate.class;
          case Types.TIME -> LocalTime.class;
          case Types.TIMESTAMP -> LocalDateTime.class;
          case Types.TIMESTAMP_WITH_TIMEZONE -> Instant.class;
          default -> null;
        };
    Object scalar = scalar(value, calendar);
    if (scalar instanceof Moment moment && target != null && target != LocalDateTime.class) {
      return target == Instant.class ? moment.instant() : Casts.to(target, moment.clock(), null);
    }
    // Text and clock readings become instants in the SDK, which knows the session's zone.
    boolean left =
        scalar instanceof Moment
            || (target == Instant.class
                && !(scalar instanceof Number || scalar instanceof Boolean));
    return target == null || left ? scalar : Casts.to(target, scalar, null);
  }

  static SQLException unsupported(String what) {
    return Failures.unsupported(
        what
            + " cannot be bound. Bind a number, text, Boolean, date, time, interval, UUID or"
            + " byte array, or an array or Collection of them to IN (?).");
  }

  private static @Nullable List<?> items(Object value) throws SQLException {
    if (value instanceof Array array) {
      return items(array.getArray());
    } else if (value instanceof Collection<?> collection) {
      return new ArrayList<>(collection);
    } else if (value.getClass().isArray()
        && !(value instanceof byte[] || value instanceof char[])) {
      return IntStream.range(0, java.lang.reflect.Array.getLength(value))
          .mapToObj(i -> java.lang.reflect.Array.get(value, i))
          .toList();
    }
    return null;
  }

  private static Object scalar(Object value, @Nullable Calendar calendar) throws SQLException {
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof Number) {
      // By its shortest spelling, so that the double 0.1 is the decimal 0.1.
      return Casts.to(BigDecimal.class, value.toString(), null);
    } else if (value instanceof CharSequence
        || value instanceof Character
        || value instanceof UUID) {
      return value.toString();
    } else if (value instanceof Boolean
        || value instanceof LocalDate
        || value instanceof LocalDateTime
        || value instanceof LocalTime
        || value instanceof Interval
        || value instanceof Period
        || value instanceof Duration) {
      return value;
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    } else if (value instanceof Time time) {
      return WallClock.read(time, calendar).toLocalTime();
    } else if (value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      return Instant.from((TemporalAccessor) value).atOffset(ZoneOffset.UTC);
    } else if (value instanceof java.sql.Date date) {
      return WallClock.read(date, calendar).toLocalDate();
    } else if (value instanceof Date moment) {
      return new Moment(WallClock.read(moment, calendar), moment.toInstant());
    } else if (value instanceof Calendar moment) {
      return new Moment(WallClock.read(moment.getTime(), moment), moment.toInstant());
    }
    throw unsupported("A " + value.getClass().getTypeName());
  }
}
