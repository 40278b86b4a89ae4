package dev.tacit.sql.change;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SqlState;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Moment;
import dev.tacit.protocol.table.ValueText;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.NumberTypes;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.sql.type.Zones;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The cast that a value gets when it is stored in a column. */
public final class Assignment {
  private Assignment() {}

  /**
   * Converts one of {@link Values}' objects to the column's type. Nullability and the declared
   * precision are left to the caller: a decimal need only fit 38 digits.
   */
  public static @Nullable Object convert(@Nullable Object value, DataType type, Column column) {
    if (value == null) {
      return null;
    }
    check(type, column);
    DataType target = column.type();
    Object typed;
    try {
      typed =
          type.equals(DataType.TEXT)
              ? Conversions.parse((String) value, target)
              : target.temporal()
                  ? value
                  : Evaluator.PUBLIC.evaluate(
                      Typing.cast(new Literal(value, type), unlimited(type, target)), List.of());
    } catch (TacitException e) {
      throw new TacitException(e.code(), "Column " + column.name() + ": " + e.getMessage());
    }
    return fitted(requireNonNull(typed), column);
  }

  /** The same for a value whose class tells its type. */
  public static @Nullable Object convert(@Nullable Object value, Column column) {
    return value == null ? null : convert(value, family(value), column);
  }

  /** A type like the column's that neither cuts a value nor refuses it. */
  private static DataType unlimited(DataType source, DataType target) {
    if (!target.numeric() || target.floating()) {
      return target.characters() ? DataType.TEXT : target.ofValue();
    }
    // A double rounds to the even integer, and a decimal away from zero.
    return source.floating() && target.kind() == Kind.INTEGER
        ? DataType.BIGINT
        : NumberTypes.ANY_DECIMAL;
  }

  /** A value of the column's family, rounded to its scale. It is refused if it is too large. */
  public static Object fitted(Object value, Column column) {
    DataType type = column.type();
    int digits = Objects.requireNonNullElse(type.size(), 6);
    return switch (type.kind()) {
      case INTEGER, DECIMAL -> type.freeScale() ? value : round((BigDecimal) value, column);
      case DATE -> clock(value).toLocalDate();
      case TIMESTAMP -> Conversions.roundTime(clock(value), digits);
      case TIMESTAMPTZ -> Conversions.roundTime(instant(value), digits);
      case BOOLEAN, DOUBLE -> value;
      case TEXT ->
          type.characters()
              ? text((String) value, column)
              : type.size() == null ? value : Conversions.roundTime(value, digits);
    };
  }

  /** Only spaces may be cut off. */
  private static String text(String text, Column column) {
    String kept = Conversions.cut(text, column.type());
    if (ValueText.unpadded(text).length() > kept.length()) {
      throw new TacitException(
              ErrorCode.CONSTRAINT,
              "A value is too long for column %s, which is %s. Shorten it, or cut it with a cast."
                  .formatted(column.name(), column.type()))
          .as(SqlState.TEXT_TOO_LONG);
    }
    return (String) Conversions.parse(kept, column.type());
  }

  /** Refuses a type of which the column can take no value. */
  public static void check(DataType type, Column column) {
    DataType target = column.type();
    boolean takes =
        type.equals(DataType.TEXT)
            || type.sameFamily(target)
            || (type.heldAsText() && target.characters())
            || ((target.is(Declared.TIME) || target.is(Declared.INTERVAL))
                && Conversions.casts(type, target));
    if (!takes) {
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
      return NumberTypes.QUOTIENT;
    } else if (value instanceof LocalDate) {
      return DataType.DATE;
    } else if (value instanceof LocalDateTime || value instanceof Moment) {
      return DataType.TIMESTAMP;
    } else if (value instanceof Instant) {
      return DataType.TIMESTAMPTZ;
    }
    return value instanceof Boolean ? DataType.BOOLEAN : DataType.TEXT;
  }

  private static BigDecimal round(BigDecimal number, Column column) {
    BigDecimal rounded = number.setScale(column.type().scale(), RoundingMode.HALF_UP);
    boolean whole = column.type().kind() == Kind.INTEGER;
    if (whole
        ? !Conversions.fits(rounded, column.type())
        : rounded.precision() > DataType.MAX_PRECISION) {
      throw new TacitException(
              ErrorCode.ARITHMETIC,
              "A value for column %s %s. Give a smaller one."
                  .formatted(
                      column.name(),
                      column.type().declared() != null
                          ? "does not fit " + column.type()
                          : whole
                              ? "has over 64 bits"
                              : "has over " + DataType.MAX_PRECISION + " digits"))
          .as(SqlState.NUMBER_OUT_OF_RANGE);
    }
    return rounded;
  }
}
