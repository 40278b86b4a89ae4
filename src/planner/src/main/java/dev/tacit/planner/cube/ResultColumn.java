package dev.tacit.planner.cube;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Block;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries one column from DuckDB to Java. A cube has millions of cells and the driver is slow at
 * anything but longs, so values cross as longs where they fit: numbers without their point, dates
 * as days and timestamps as microseconds. A second column holds those that do not.
 */
final class ResultColumn {
  private static final int RECENT = 1 << 13;

  private final DataType type;
  private final int index;
  private final boolean freeScale;
  // Grouped values repeat, so the objects made lately are used again.
  private final long[] recentLongs = new long[RECENT];
  private final @Nullable Object[] recentValues = new Object[RECENT];

  ResultColumn(DataType type, int position) {
    this.type = type.carrier();
    this.index = 2 * position + 1;
    this.freeScale = type.equals(DataType.NUMERIC);
  }

  static List<ResultColumn> of(Block block) {
    return IntStream.range(0, block.outputs().size())
        .mapToObj(i -> new ResultColumn(block.outputs().get(i).type(), i))
        .toList();
  }

  /** The query that carries a block's outputs. {@code clauses} may order and limit its rows. */
  static String sql(Block block, String clauses, Function<TableInfo, String> relations) {
    StringJoiner outputs = new StringJoiner(", ");
    StringJoiner names = new StringJoiner(", ");
    List<ResultColumn> columns = of(block);
    for (int i = 0; i < columns.size(); i++) {
      names.add("c" + i);
      outputs.add(columns.get(i).select("c" + i));
    }
    return "SELECT "
        + outputs
        + " FROM ("
        + new DuckDbWriter(relations).select(block)
        + clauses
        + ") AS cells("
        + names
        + ")";
  }

  /** The two outputs that carry the column of that name. */
  private String select(String name) {
    return switch (type.kind()) {
      case TEXT -> "NULL, " + name;
      case BOOLEAN -> "CAST(" + name + " AS BIGINT), NULL";
      case DATE -> "CAST(" + name + " - DATE '1970-01-01' AS BIGINT), NULL";
      case TIMESTAMP, TIMESTAMPTZ -> "epoch_us(" + name + "), NULL";
      case INTEGER, DECIMAL, DOUBLE -> {
        // The scaled value must fit 18 digits while it still has its point.
        int digits = DuckDbWriter.NARROW_DIGITS - type.scale();
        if (digits <= type.scale()) {
          yield "NULL, " + name;
        }
        String narrow = "TRY_CAST(" + name + " AS " + DataType.decimal(digits, type.scale()) + ")";
        yield "CAST(CAST("
            + narrow
            + " AS "
            + DataType.decimal(DuckDbWriter.NARROW_DIGITS, type.scale())
            + ") * CAST("
            + BigInteger.TEN.pow(type.scale())
            + " AS DECIMAL("
            + (type.scale() + 1)
            + ",0)) AS BIGINT), CASE WHEN "
            + narrow
            + " IS NULL THEN "
            + name
            + " END";
      }
    };
  }

  @Nullable Object value(ResultSet rows) throws SQLException {
    long narrow = rows.getLong(index);
    if (rows.wasNull()) {
      return wide(rows);
    }
    int place = Long.hashCode(narrow) & (RECENT - 1);
    if (recentValues[place] == null || recentLongs[place] != narrow) {
      recentLongs[place] = narrow;
      recentValues[place] = valueOf(narrow);
    }
    return recentValues[place];
  }

  /** Appends the {@link #value}, and makes an object only of a new one. */
  void appendValue(ResultSet rows, Interned column) throws SQLException {
    long narrow = rows.getLong(index);
    if (rows.wasNull()) {
      column.append(wide(rows));
    } else {
      column.append(narrow, this::valueOf);
    }
  }

  private Object valueOf(long narrow) {
    return type.equals(DataType.DATE)
        ? LocalDate.ofEpochDay(narrow)
        : Values.fromOrdinal(BigDecimal.valueOf(narrow, type.scale()), type);
  }

  private @Nullable Object wide(ResultSet rows) throws SQLException {
    if (type.equals(DataType.DOUBLE)) {
      double wide = rows.getDouble(index + 1);
      return rows.wasNull() ? null : Doubles.decimal(wide);
    }
    if (!type.numeric()) {
      return rows.getString(index + 1);
    }
    BigDecimal wide = rows.getBigDecimal(index + 1);
    return freeScale && wide != null ? Values.shortest(wide) : wide;
  }

  /** The column as a count or sum, where NULL is zero. */
  BigDecimal total(ResultSet rows) throws SQLException {
    long narrow = rows.getLong(index);
    return rows.wasNull()
        ? Objects.requireNonNullElse(rows.getBigDecimal(index + 1), BigDecimal.ZERO)
        : BigDecimal.valueOf(narrow, type.scale());
  }

  /** Appends the {@link #total}, and makes no object of one that fits a long. */
  void appendTotal(ResultSet rows, Sums sums) throws SQLException {
    long narrow = rows.getLong(index);
    if (rows.wasNull() || sums.scale() != type.scale()) {
      sums.append(total(rows));
    } else {
      sums.appendUnscaled(narrow);
    }
  }
}
