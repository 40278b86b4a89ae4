package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Moment;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.DoubleMath;
import dev.tacit.sql.type.NumberTypes;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.sql.type.Zones;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The cast that a value gets when it is stored in a column. */
public final class Assignment {
  private Assignment() {}

  /**
   * As {@link #convert(Object, Column)}, for a value that may be a double, which rounds otherwise.
   */
  public static @Nullable Object convert(@Nullable Object value, DataType type, Column column) {
    DataType target = column.type();
    if (value == null || !type.floating() || !target.numeric()) {
      return convert(value, column);
    }
    DataType exact = target.kind() == Kind.DECIMAL ? NumberTypes.ANY_DECIMAL : target;
    return convert(((Literal) Typing.cast(new Literal(value, type), exact)).value(), column);
  }

  /**
   * Converts one of {@link Values}' objects to the column's type. Nullability and the declared
   * precision are left to the caller: a number need only fit 64 bits, or 38 digits for a decimal.
   */
  public static @Nullable Object convert(@Nullable Object value, Column column) {
    if (value == null) {
      return null;
    }
    check(family(value), column);
    Object typed = value instanceof String text ? parse(text, column) : value;
    return switch (column.type().kind()) {
      case INTEGER, DECIMAL -> round((BigDecimal) typed, column);
      case DOUBLE -> DoubleMath.nearest((BigDecimal) typed);
      case DATE -> clock(typed).toLocalDate();
      case TIMESTAMP -> clock(typed).plusNanos(500).truncatedTo(ChronoUnit.MICROS);
      case TIMESTAMPTZ -> instant(typed).plusNanos(500).truncatedTo(ChronoUnit.MICROS);
      case BOOLEAN, TEXT -> typed;
    };
  }

  /** Refuses a type of which the column can take no value. */
  public static void check(DataType type, Column column) {
    if (type.kind() != Kind.TEXT && !type.sameFamily(column.type())) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "Column %s is %s and cannot take a %s. Give a value of its type; text takes single quotes."
              .formatted(column.name(), column.type(), type.numeric() ? "number" : type));
    }
  }

  private static LocalDateTime clock(Object time) {
    return time instanceof Instant instant
        ? LocalDateTime.ofInstant(instant, SessionZone.current())
        : Values.timestamp(time);
  }

  private static Instant instant(Object time) {
    return time instanceof Instant instant ? instant : Zones.instant(time, SessionZone.current());
  }

  private static DataType family(Object value) {
    if (value instanceof BigDecimal) {
      return DataType.BIGINT;
    } else if (value instanceof LocalDate) {
      return DataType.DATE;
    } else if (value instanceof LocalDateTime || value instanceof Moment) {
      return DataType.TIMESTAMP;
    } else if (value instanceof Instant) {
      return DataType.TIMESTAMPTZ;
    }
    return value instanceof Boolean ? DataType.BOOLEAN : DataType.TEXT;
  }

  private static Object parse(String text, Column column) {
    try {
      return Conversions.parse(text, column.type());
    } catch (TacitException e) {
      throw new TacitException(e.code(), "Column " + column.name() + ": " + e.getMessage());
    }
  }

  private static BigDecimal round(BigDecimal number, Column column) {
    BigDecimal rounded = number.setScale(column.type().scale(), RoundingMode.HALF_UP);
    boolean whole = column.type().kind() == Kind.INTEGER;
    if (whole
        ? rounded.toBigInteger().bitLength() >= Long.SIZE
        : rounded.precision() > DataType.MAX_PRECISION) {
      throw new TacitException(
          ErrorCode.ARITHMETIC,
          "A value for column %s has over %s. Give a smaller one."
              .formatted(column.name(), whole ? "64 bits" : DataType.MAX_PRECISION + " digits"));
    }
    return rounded;
  }
}
