package dev.tacit.sdk;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.protocol.table.Moment;
import dev.tacit.protocol.table.ValueText;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.type.SessionZone;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row of an answer. Columns are numbered from 0, and names match without regard to case. */
public final class Row {
  private final List<QueryResult.Column> columns;
  private final List<@Nullable Object> values;
  private final ZoneId zone = SessionZone.current();

  /** Takes every number as a {@link BigDecimal}. */
  public Row(List<QueryResult.Column> columns, List<@Nullable Object> values) {
    this.columns = columns;
    this.values = values;
  }

  /**
   * A {@link Long}, {@link BigDecimal}, {@link Double}, {@link Float}, {@link String}, {@link
   * Boolean}, {@link LocalDate}, {@link LocalTime}, {@link LocalDateTime}, {@link OffsetDateTime}
   * in the client's time zone, {@link Interval}, {@link UUID}, byte array, or null. An integer that
   * does not fit a long is a BigDecimal, and a JSONB is its text.
   */
  public @Nullable Object get(int column) {
    Object value = values.get(column);
    DataType.Kind kind = columns.get(column).type();
    if (value instanceof Instant instant) {
      return OffsetDateTime.ofInstant(instant, zone);
    } else if (value instanceof Moment moment) {
      return moment.clock();
    } else if (value instanceof String text) {
      return ValueText.value(text, columns.get(column).sqlType());
    } else if (kind == DataType.Kind.DOUBLE && value instanceof BigDecimal number) {
      return columns.get(column).declared() == Declared.REAL
          ? (Object) (float) number.doubleValue()
          : (Object) number.doubleValue();
    }
    return kind == DataType.Kind.INTEGER
            && value instanceof BigDecimal number
            && number.toBigInteger().bitLength() < Long.SIZE
        ? (Object) number.longValueExact()
        : value;
  }

  public @Nullable Object get(String column) {
    return get(indexOf(column));
  }

  /**
   * The value as one of the classes of {@link #get(int)}. Any number can be had as a BigDecimal or
   * a Double, and as a Long if that is exact. A TIMESTAMPTZ can be had as an Instant too, or as the
   * LocalDateTime of the client's zone, and a TIME, INTERVAL, UUID or BYTEA as a String.
   */
  public <T> @Nullable T get(int column, Class<T> type) {
    Object value = values.get(column);
    if (value instanceof BigDecimal number && (type == Long.class || type == Double.class)) {
      return type.cast(
          type == Long.class ? (Object) number.longValueExact() : (Object) number.doubleValue());
    }
    if (value instanceof Instant instant && type == LocalDateTime.class) {
      return type.cast(LocalDateTime.ofInstant(instant, zone));
    }
    if (value instanceof BigDecimal number && columns.get(column).type() == DataType.Kind.DOUBLE) {
      Object near = requireNonNull(get(column));
      return type.cast(
          type == Float.class
              ? near
              : near instanceof Float
                  ? new BigDecimal(Values.text(near))
                  : Doubles.decimal(number.doubleValue()));
    }
    if (value instanceof String && type == String.class) {
      return type.cast(Values.text(requireNonNull(get(column))));
    }
    return type.cast(value instanceof BigDecimal || type == Instant.class ? value : get(column));
  }

  public <T> @Nullable T get(String column, Class<T> type) {
    return get(indexOf(column), type);
  }

  /** Every value, as {@link #get(int)} gives it. */
  public List<@Nullable Object> values() {
    return IntStream.range(0, columns.size()).mapToObj(this::get).toList();
  }

  private int indexOf(String name) {
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("No column " + name + " among " + columns));
  }

  /** Leaves the values out, since an answer is a secret. */
  @Override
  public String toString() {
    return "Row[" + columns.size() + " values]";
  }
}
