package dev.tacit.jdbc;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Interval;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.QueryResult;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.Time;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.SqlType;
import org.jspecify.annotations.Nullable;

/** Tacit's types in JDBC's terms. */
final class JdbcTypes {
  private JdbcTypes() {}

  /** One of each type that a column can have. */
  static Stream<DataType> all() {
    return Stream.concat(
        Stream.of(Kind.values()).map(kind -> new DataType(kind, 0, 0)),
        Stream.of(Declared.values())
            .filter(name -> name != Declared.SPAN)
            .map(name -> new DataType(name.kind(), 0, 0).as(name)));
  }

  static ColumnMetaData.AvaticaType of(DataType type) {
    Declared declared = type.declared();
    if (declared == null) {
      return switch (type.kind()) {
        case BOOLEAN -> standard(SqlType.BOOLEAN);
        case INTEGER -> standard(SqlType.BIGINT);
        case DECIMAL -> standard(SqlType.DECIMAL);
        case DATE -> standard(SqlType.DATE);
        case TIMESTAMP -> standard(SqlType.TIMESTAMP);
        case TIMESTAMPTZ -> named(Types.TIMESTAMP_WITH_TIMEZONE, type.kind(), OffsetDateTime.class);
        case DOUBLE -> standard(SqlType.DOUBLE);
        case TEXT -> standard(SqlType.VARCHAR);
      };
    }
    return switch (declared) {
      case SMALLINT -> named(Types.SMALLINT, declared, Integer.class);
      case INTEGER -> named(Types.INTEGER, declared, Integer.class);
      case NUMERIC -> named(Types.NUMERIC, declared, BigDecimal.class);
      case REAL -> named(Types.REAL, declared, Float.class);
      case CHAR -> named(Types.CHAR, declared, String.class);
      case TIME -> named(Types.TIME, declared, Time.class);
      case INTERVAL, SPAN -> named(Types.OTHER, Declared.INTERVAL, Interval.class);
      case UUID -> named(Types.OTHER, declared, UUID.class);
      case BYTEA -> named(Types.VARBINARY, declared, byte[].class);
      case JSONB -> named(Types.OTHER, declared, String.class);
    };
  }

  private static ColumnMetaData.AvaticaType standard(SqlType type) {
    return ColumnMetaData.scalar(type.id, type.name(), ColumnMetaData.Rep.nonPrimitiveRepOf(type));
  }

  /** For a type whose name or class Avatica does not have. */
  private static ColumnMetaData.AvaticaType named(int id, Enum<?> name, Class<?> values) {
    return new ColumnMetaData.ScalarType(id, name.name(), ColumnMetaData.Rep.OBJECT) {
      @Override
      public String columnClassName() {
        return values.getName();
      }
    };
  }

  /** The most digits or characters of a stored value. */
  static int precision(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case INTEGER ->
          (type.is(Declared.SMALLINT)
                  ? DataType.SMALLINT
                  : type.is(Declared.INTEGER) ? DataType.INTEGER : DataType.BIGINT)
              .precision();
      case DECIMAL -> DataType.MAX_PRECISION;
      case DATE -> "2024-03-01".length();
      case TIMESTAMP -> "2024-03-01 12:00:00.000000".length();
      case TIMESTAMPTZ -> "2024-03-01 12:00:00.000000+05:30".length();
      case DOUBLE -> type.is(Declared.REAL) ? 9 : 17;
      case TEXT ->
          type.is(Declared.TIME)
              ? "12:00:00.000000".length()
              : type.characters() && type.size() != null ? type.size() : Integer.MAX_VALUE;
    };
  }

  /** The digits after the point, for every kind but DECIMAL. */
  static int scale(DataType type) {
    boolean seconds =
        (type.temporal() && type.kind() != Kind.DATE)
            || type.is(Declared.TIME)
            || type.is(Declared.INTERVAL);
    return seconds ? Objects.requireNonNullElse(type.size(), 6) : 0;
  }

  static AvaticaParameter parameter(int index, @Nullable DataType given) {
    if (given == null) {
      return new AvaticaParameter(
          false, 0, 0, Types.OTHER, "UNKNOWN", Object.class.getName(), "?" + index);
    }
    ColumnMetaData.AvaticaType type = of(given);
    return new AvaticaParameter(
        given.numeric(),
        precision(given),
        scale(given),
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
    DataType given = column.sqlType();
    int scale = scale(given);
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
    ColumnMetaData.AvaticaType type = of(given);
    return new ColumnMetaData(
        ordinal,
        /* autoIncrement= */ false,
        /* caseSensitive= */ given.characters(),
        /* searchable= */ true,
        /* currency= */ false,
        ResultSetMetaData.columnNullableUnknown,
        /* signed= */ given.numeric(),
        width,
        column.name(),
        column.name(),
        /* schemaName= */ "",
        Math.max(precision(given), whole + scale),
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
