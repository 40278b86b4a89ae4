package dev.tacit.planner.change;

import dev.tacit.planner.algebra.Conversions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The cast that a value gets when it is stored in a column. */
public final class Assignment {
  private Assignment() {}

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
      case DATE -> Values.timestamp(typed).toLocalDate();
      case TIMESTAMP -> Values.timestamp(typed).plusNanos(500).truncatedTo(ChronoUnit.MICROS);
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

  private static DataType family(Object value) {
    if (value instanceof BigDecimal) {
      return DataType.BIGINT;
    } else if (value instanceof LocalDate) {
      return DataType.DATE;
    } else if (value instanceof LocalDateTime) {
      return DataType.TIMESTAMP;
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
