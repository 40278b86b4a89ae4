package dev.tacit.files;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Some rows on their way to DuckDB, by column. The driver is slow at decimals and dates, so those
 * that fit cross as longs, and SQL gives them their types back.
 */
final class ColumnBatch {
  /** One of DuckDB's vectors. */
  static final int ROWS = 2048;

  private static final long CHARACTERS = 1 << 20;
  private static final int LONG_DIGITS = 18;

  private final List<Column> columns;
  private final long[][] longs;

  /** Null for a column of longs. */
  private final @Nullable Object[] @Nullable [] objects;

  private final BitSet nulls = new BitSet();
  private int size;
  private long characters;

  ColumnBatch(List<Column> columns) {
    this.columns = columns;
    longs = new long[columns.size()][];
    objects = new Object[columns.size()][];
    for (int i = 0; i < longs.length; i++) {
      DataType type = columns.get(i).type();
      longs[i] = new long[asLong(type) ? ROWS : 0];
      objects[i] = asLong(type) ? null : new Object[ROWS];
    }
  }

  private static boolean asLong(DataType type) {
    return switch (type.kind()) {
      case INTEGER, DATE -> true;
      // Scaling it back takes room for its digits and its places together.
      case DECIMAL -> !type.is(Declared.NUMERIC) && type.precision() + type.scale() < LONG_DIGITS;
      default -> false;
    };
  }

  /** The columns as they cross, numbered. */
  static List<Column> carriers(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                new Column(
                    "c" + i,
                    asLong(columns.get(i).type()) ? DataType.BIGINT : columns.get(i).type(),
                    true))
        .toList();
  }

  /** The outputs that make the columns of their {@link #carriers}. */
  static String outputs(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                restored("c" + i, columns.get(i).type())
                    + " AS "
                    + DuckDb.identifier(columns.get(i).name()))
        .collect(Collectors.joining(", "));
  }

  private static String restored(String name, DataType type) {
    if (type.kind() == DataType.Kind.DATE) {
      return "DATE '1970-01-01' + CAST(" + name + " AS INTEGER)";
    } else if (type.kind() != DataType.Kind.DECIMAL || !asLong(type)) {
      return name;
    }
    int digits = Math.max(1, type.precision());
    return "CAST(CAST(%s AS DECIMAL(%d,0)) * CAST('%s' AS DECIMAL(%d,%d)) AS DECIMAL(%d,%d))"
        .formatted(
            name,
            digits,
            BigDecimal.ONE.movePointLeft(type.scale()).toPlainString(),
            type.scale() + 1,
            type.scale(),
            digits,
            type.scale());
  }

  /** Takes values as {@link DuckDbVectors#held} gives them. */
  void add(@Nullable Object[] row) {
    for (int i = 0; i < row.length; i++) {
      Object value = row[i];
      @Nullable Object[] column = objects[i];
      if (column != null) {
        column[size] = value;
        characters += value instanceof String text ? text.length() : 0;
      } else if (value == null) {
        nulls.set(i * ROWS + size);
      } else {
        longs[i][size] =
            value instanceof Long number
                ? number
                : value instanceof LocalDate date
                    ? date.toEpochDay()
                    : ((BigDecimal) value)
                        .movePointRight(columns.get(i).type().scale())
                        .longValueExact();
      }
    }
    size++;
  }

  int size() {
    return size;
  }

  /** How many ordinary batches its texts are worth. */
  int weight() {
    return (int) Math.max(1, characters / CHARACTERS);
  }

  boolean full() {
    return size == ROWS || characters > CHARACTERS;
  }

  void writeTo(DuckDBDataChunkWriter chunk) {
    for (int i = 0; i < longs.length; i++) {
      DuckDBWritableVector vector = chunk.vector(i);
      @Nullable Object[] column = objects[i];
      if (column != null && vector.getType() == DuckDBColumnType.VARCHAR) {
        // One call into the library, where each text would take its own.
        vector.setStrings(0, Arrays.copyOf(column, size, String[].class));
        continue;
      }
      for (int row = 0; row < size; row++) {
        if (column != null) {
          DuckDbVectors.set(vector, row, column[row]);
        } else if (nulls.get(i * ROWS + row)) {
          vector.setNull(row);
        } else {
          vector.setLong(row, longs[i][row]);
        }
      }
    }
  }
}
