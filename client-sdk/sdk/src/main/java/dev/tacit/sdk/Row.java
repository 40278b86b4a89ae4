package dev.tacit.sdk;

import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row of an answer. Columns are numbered from 0, and names match without regard to case. */
public final class Row {
  private final List<QueryResult.Column> columns;
  private final List<@Nullable Object> values;

  /** Takes every number as a {@link BigDecimal}. */
  public Row(List<QueryResult.Column> columns, List<@Nullable Object> values) {
    this.columns = columns;
    this.values = values;
  }

  /**
   * A {@link Long}, {@link BigDecimal}, {@link String}, {@link Boolean}, {@link LocalDate}, {@link
   * LocalDateTime} in UTC, or null. An integer that does not fit a long is a BigDecimal.
   */
  public @Nullable Object get(int column) {
    Object value = values.get(column);
    boolean integer = columns.get(column).type() == DataType.Kind.INTEGER;
    return integer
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
   * a Double, and as a Long if that is exact.
   */
  public <T> @Nullable T get(int column, Class<T> type) {
    Object value = values.get(column);
    if (value instanceof BigDecimal number && (type == Long.class || type == Double.class)) {
      return type.cast(
          type == Long.class ? (Object) number.longValueExact() : (Object) number.doubleValue());
    }
    return type.cast(value);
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
