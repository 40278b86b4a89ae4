package dev.tacit.jdbc;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.QueryResult;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.SqlType;
import org.jspecify.annotations.Nullable;

/** Tacit's types in JDBC's terms. */
final class JdbcTypes {
  private JdbcTypes() {}

  static ColumnMetaData.AvaticaType of(Kind kind) {
    SqlType type =
        switch (kind) {
          case BOOLEAN -> SqlType.BOOLEAN;
          case INTEGER -> SqlType.BIGINT;
          case DECIMAL -> SqlType.DECIMAL;
          case DATE -> SqlType.DATE;
          case TIMESTAMP -> SqlType.TIMESTAMP;
          case TIMESTAMPTZ -> SqlType.TIMESTAMP_WITH_TIMEZONE;
          case DOUBLE -> SqlType.DOUBLE;
          case TEXT -> SqlType.VARCHAR;
        };
    if (kind == Kind.TIMESTAMPTZ) {
      // Avatica has no class for it.
      return new ColumnMetaData.ScalarType(type.id, kind.name(), ColumnMetaData.Rep.OBJECT) {
        @Override
        public String columnClassName() {
          return OffsetDateTime.class.getName();
        }
      };
    }
    return ColumnMetaData.scalar(type.id, type.name(), ColumnMetaData.Rep.nonPrimitiveRepOf(type));
  }

  /** The most digits or characters of a stored value. */
  static int precision(Kind kind) {
    return switch (kind) {
      case BOOLEAN -> 1;
      case INTEGER -> DataType.BIGINT.precision();
      case DECIMAL -> DataType.MAX_PRECISION;
      case DATE -> "2024-03-01".length();
      case TIMESTAMP -> "2024-03-01 12:00:00.000000".length();
      case TIMESTAMPTZ -> "2024-03-01 12:00:00.000000+05:30".length();
      case DOUBLE -> 17;
      case TEXT -> Integer.MAX_VALUE;
    };
  }

  /** The digits after the point, for every kind but DECIMAL. */
  static int scale(Kind kind) {
    return kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ ? 6 : 0;
  }

  static boolean numeric(Kind kind) {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL || kind == Kind.DOUBLE;
  }

  static AvaticaParameter parameter(int index, @Nullable Kind kind) {
    if (kind == null) {
      return new AvaticaParameter(
          false, 0, 0, Types.OTHER, "UNKNOWN", Object.class.getName(), "?" + index);
    }
    ColumnMetaData.AvaticaType type = of(kind);
    return new AvaticaParameter(
        numeric(kind),
        precision(kind),
        scale(kind),
        type.id,
        type.name,
        type.columnClassName(),
        "?" + index);
  }

  static Meta.Signature signature(List<QueryResult.Column> columns, List<List<?>> rows) {
    return Meta.Signature.create(
        IntStream.range(0, columns.size()).mapToObj(i -> column(i, columns.get(i), rows)).toList(),
        "",
        List.of(),
        Meta.CursorFactory.LIST,
        Meta.StatementType.SELECT);
  }

  /** An answer's numbers have no declared size, so their precision and scale hold those it has. */
  private static ColumnMetaData column(int ordinal, QueryResult.Column column, List<List<?>> rows) {
    Kind kind = column.type();
    int scale = scale(kind);
    int whole = 0;
    int width = Math.max(1, column.name().length());
    for (List<?> row : rows) {
      Object value = row.get(ordinal);
      if (value instanceof BigDecimal number) {
        scale = Math.max(scale, number.scale());
        whole = Math.max(whole, number.precision() - number.scale());
      }
      width = value == null ? width : Math.max(width, Values.text(value).length());
    }
    ColumnMetaData.AvaticaType type = of(kind);
    return new ColumnMetaData(
        ordinal,
        /* autoIncrement= */ false,
        /* caseSensitive= */ kind == Kind.TEXT,
        /* searchable= */ true,
        /* currency= */ false,
        ResultSetMetaData.columnNullableUnknown,
        /* signed= */ numeric(kind),
        width,
        column.name(),
        column.name(),
        /* schemaName= */ "",
        Math.max(precision(kind), whole + scale),
        scale,
        /* tableName= */ "",
        /* catalogName= */ "",
        type,
        /* readOnly= */ true,
        /* writable= */ false,
        /* definitelyWritable= */ false,
        type.columnClassName());
  }
}
