package dev.tacit.planner.cube;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;

/**
 * How DuckDB holds values while it computes. An instant is its time in UTC, so no setting of
 * DuckDB's can move it, and doubles of few digits are their decimals, so they can be added exactly.
 */
public final class DuckDbTypes {
  private DuckDbTypes() {}

  static DataType computed(DataType declared) {
    DataType type = declared.carrier();
    if (type.floating() && !type.equals(DataType.DOUBLE)) {
      return DataType.decimal(type.precision(), type.scale());
    }
    return type.equals(DataType.TIMESTAMPTZ) ? DataType.TIMESTAMP : type;
  }

  /** SQL for a column of a Parquet file, as a column of that type. */
  public static String read(String column, DataType declared) {
    DataType type = declared.carrier();
    String value = column;
    if (type.equals(DataType.TIMESTAMPTZ)) {
      value = "make_timestamp(epoch_us(" + column + "))";
    } else if (computed(type).kind() != type.kind() && type.precision() > Doubles.FAITHFUL_DIGITS) {
      // DuckDB prints the shortest decimal, but its cast multiplies in floating point.
      value = "CAST(" + column + " AS VARCHAR)";
    }
    return "CAST(" + value + " AS " + computed(type) + ")";
  }
}
