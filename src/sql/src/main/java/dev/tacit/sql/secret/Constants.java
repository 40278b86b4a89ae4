package dev.tacit.sql.secret;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Moment;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Reads literals, bound values and type names. */
final class Constants {
  private Constants() {}

  static Literal literal(SqlLiteral literal) {
    if (literal instanceof SqlNumericLiteral number) {
      BigDecimal value = Conversions.bounded(number.getValueAs(BigDecimal.class));
      return Typing.literal(
          value,
          number.isExact() && number.isInteger() && value.toBigInteger().bitLength() < Long.SIZE
              ? Kind.INTEGER
              : Kind.DECIMAL);
    } else if (literal instanceof SqlUnknownLiteral typed) {
      DataType type =
          switch (typed.tag) {
            case "DATE" -> DataType.DATE;
            case "TIMESTAMP" -> DataType.TIMESTAMP;
            default -> typed.tag.startsWith("TIMESTAMP") ? DataType.TIMESTAMPTZ : null;
          };
      if (type != null) {
        return new Literal(Conversions.parse(typed.getValue(), type), type);
      } else if (typed.tag.equals("DECIMAL")) {
        return Typing.literal(
            Conversions.parse(typed.getValue(), NumberTypes.QUOTIENT), Kind.DECIMAL);
      }
    } else if (literal instanceof SqlCharStringLiteral text) {
      return bound(text.getValueAs(String.class));
    } else if (literal.getTypeName() == SqlTypeName.BOOLEAN) {
      return new Literal(literal.getValue(), DataType.BOOLEAN);
    } else if (literal.getTypeName() == SqlTypeName.NULL) {
      return Typing.NULL;
    }
    throw new TacitException(
        ErrorCode.UNSUPPORTED,
        "This kind of literal is not supported here. Use a number, text, DATE or TIMESTAMP, and add"
            + " an INTERVAL to a date.");
  }

  /** An interval in months or seconds, according to its unit. */
  static Literal interval(SqlIntervalLiteral literal) {
    var interval = literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
    SqlIntervalQualifier unit = interval.getIntervalQualifier();
    // Calcite's own reading holds a field to two digits; PostgreSQL's does not.
    String count = interval.getIntervalLiteral().strip();
    BigDecimal size = unit.getUnit().multiplier.movePointLeft(unit.isYearMonth() ? 0 : 3);
    if (!unit.isSingleDatetimeField()
        || !count.matches("[+-]?\\d{1,9}")
        || size.stripTrailingZeros().scale() > 0) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "An interval is a whole number of one unit. Write it like INTERVAL '90' DAY, and add"
              + " several if needed.");
    }
    return Typing.integer(Long.parseLong(count) * size.longValueExact() * interval.getSign());
  }

  /** A Java value that a caller bound to a parameter. */
  static Literal bound(@Nullable Object value) {
    if (value == null) {
      return Typing.NULL;
    } else if (value instanceof Number number) {
      boolean whole =
          number instanceof Long
              || number instanceof Integer
              || number instanceof Short
              || number instanceof Byte;
      return Typing.literal(
          Conversions.parse(number.toString(), NumberTypes.QUOTIENT),
          whole ? Kind.INTEGER : Kind.DECIMAL);
    } else if (value instanceof CharSequence || value instanceof Character) {
      return new Literal(value.toString(), DataType.TEXT);
    } else if (value instanceof Boolean) {
      return new Literal(value, DataType.BOOLEAN);
    } else if (value instanceof LocalDate) {
      return new Literal(value, DataType.DATE);
    } else if (value instanceof LocalDateTime || value instanceof Moment) {
      return new Literal(value, DataType.TIMESTAMP);
    } else if (value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      Instant instant = Instant.from((TemporalAccessor) value);
      if (Values.ordinal(instant).toBigInteger().bitLength() >= Long.SIZE) {
        throw new TacitException(
            ErrorCode.INVALID_PARAMETER,
            "An instant is over 290,000 years from today. Bind a nearer one.");
      }
      return new Literal(instant, DataType.TIMESTAMPTZ);
    }
    throw new TacitException(
        ErrorCode.INVALID_PARAMETER,
        "A "
            + value.getClass().getName()
            + " cannot be bound here. Bind a number, String, Boolean or java.time value, or a"
            + " Collection to IN (?).");
  }

  static DataType type(SqlDataTypeSpec spec) {
    int precision =
        spec.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic ? basic.getPrecision() : -1;
    int scale =
        spec.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic
            ? Math.max(0, basic.getScale())
            : 0;
    String name = spec.getTypeName().toString().toUpperCase(Locale.ROOT);
    if (name.equals("DECIMAL")
        && precision >= Math.max(1, scale)
        && precision < NumberTypes.QUOTIENT.scale()) {
      return DataType.decimal(precision, scale);
    }
    return switch (precision < 0 ? name : "") {
      case "DECIMAL" -> NumberTypes.ANY_DECIMAL;
      case "DOUBLE", "FLOAT", "FLOAT8" -> DataType.DOUBLE;
      case "INTEGER", "INT4" -> NumberTypes.INTEGER;
      case "BIGINT", "INT8" -> DataType.BIGINT;
      case "VARCHAR", "TEXT" -> DataType.TEXT;
      case "BOOLEAN" -> DataType.BOOLEAN;
      case "DATE" -> DataType.DATE;
      case "TIMESTAMP" -> DataType.TIMESTAMP;
      case "TIMESTAMPTZ", "TIMESTAMP_TZ" -> DataType.TIMESTAMPTZ;
      default ->
          throw new TacitException(
              ErrorCode.UNSUPPORTED,
              "A cast to this type is not supported. Use INTEGER, BIGINT, DECIMAL(p,s), VARCHAR,"
                  + " DOUBLE PRECISION, BOOLEAN, DATE, TIMESTAMP or TIMESTAMPTZ.");
    };
  }
}
