package dev.tacit.files;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Hands values to DuckDB from a table function. */
final class DuckDbVectors {
  private DuckDbVectors() {}

  static void declare(List<Column> columns, DuckDBTableFunctionBindInfo info) throws SQLException {
    for (Column column : columns) {
      try (DuckDBLogicalType type = logical(column.type())) {
        info.addResultColumn(column.name(), type);
      }
    }
  }

  /** Parquet has no decimal without a scale, so a NUMERIC is its text. */
  static @Nullable Object held(@Nullable Object value, Column column) {
    if (!(value instanceof Number number)) {
      return value;
    }
    DataType type = column.type();
    if (type.floating()) {
      return number.doubleValue();
    }
    BigDecimal exact =
        number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
    if (type.is(Declared.NUMERIC)) {
      return exact.toPlainString();
    } else if (type.kind() == DataType.Kind.INTEGER
        && exact.toBigInteger().bitLength() < Long.SIZE) {
      return exact.longValue();
    } else if (type.kind() == DataType.Kind.DECIMAL
        && exact.setScale(type.scale()).precision() <= type.precision()) {
      return exact.setScale(type.scale());
    }
    throw new TacitException(
        ErrorCode.LIMIT_EXCEEDED,
        "Column "
            + column.name()
            + " has a number that does not fit Parquet's "
            + type
            + ". Export it as CSV.");
  }

  private static DuckDBLogicalType logical(DataType type) throws SQLException {
    return switch (type.kind()) {
      case BOOLEAN -> DuckDBLogicalType.of(DuckDBColumnType.BOOLEAN);
      case INTEGER -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
      case DECIMAL ->
          type.is(Declared.NUMERIC)
              ? DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)
              : DuckDBLogicalType.decimal(Math.max(1, type.precision()), type.scale());
      case DOUBLE -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
      case DATE -> DuckDBLogicalType.of(DuckDBColumnType.DATE);
      case TIMESTAMP -> DuckDBLogicalType.of(DuckDBColumnType.TIMESTAMP);
      case TIMESTAMPTZ -> DuckDBLogicalType.of(DuckDBColumnType.TIMESTAMP_WITH_TIME_ZONE);
      case TEXT -> DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
    };
  }

  static void set(DuckDBWritableVector vector, int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
    } else if (value instanceof String text) {
      vector.setString(row, text);
    } else if (value instanceof Long number) {
      vector.setLong(row, number);
    } else if (value instanceof BigDecimal number) {
      vector.setBigDecimal(row, number);
    } else if (value instanceof Double number) {
      vector.setDouble(row, number);
    } else if (value instanceof Instant instant) {
      vector.setOffsetDateTime(row, instant.atOffset(ZoneOffset.UTC));
    } else if (value instanceof LocalDate date) {
      vector.setDate(row, date);
    } else if (value instanceof Boolean flag) {
      vector.setBoolean(row, flag);
    } else {
      vector.setTimestamp(row, Values.timestamp(value));
    }
  }
}
