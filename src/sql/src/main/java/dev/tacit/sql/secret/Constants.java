package dev.tacit.sql.secret;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Interval;
import dev.tacit.protocol.table.Moment;
import dev.tacit.protocol.table.ValueText;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.UUID;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Reads literals and bound values. */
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
    } else if (literal instanceof SqlCharStringLiteral text) {
      return bound(text.getValueAs(String.class));
    } else if (literal.getTypeName() == SqlTypeName.BOOLEAN) {
      return new Literal(literal.getValue(), DataType.BOOLEAN);
    }
    return Typing.NULL;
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
    } else if (value instanceof CharSequence
        || value instanceof Character
        || value instanceof UUID) {
      // A UUID's text suits a column of either type.
      return new Literal(value.toString(), DataType.TEXT);
    } else if (value instanceof LocalTime time) {
      return new Literal(ValueText.text(time), DataType.TIME);
    } else if (value instanceof byte[] bytes) {
      return new Literal(ValueText.text(bytes), DataType.BYTEA);
    } else if (value instanceof Interval || value instanceof Period || value instanceof Duration) {
      return new Literal(interval(value).toString(), DataType.INTERVAL);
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
            + " cannot be bound here. Bind a number, String, Boolean, UUID, byte[], Interval or"
            + " java.time value, or a Collection to IN (?).");
  }

  private static Interval interval(Object amount) {
    try {
      if (amount instanceof Period period) {
        return new Interval(
            Math.toIntExact(period.toTotalMonths()), (int) period.get(ChronoUnit.DAYS), 0);
      }
      return amount instanceof Duration time
          ? new Interval(
              0,
              0,
              time.plusNanos(time.isNegative() ? -500 : 500)
                  .dividedBy(ChronoUnit.MICROS.getDuration()))
          : (Interval) amount;
    } catch (ArithmeticException e) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER, "An interval is too long. Bind a shorter one.");
    }
  }
}
