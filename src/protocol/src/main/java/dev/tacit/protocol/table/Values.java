package dev.tacit.protocol.table;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * SQL values as Java objects: {@link Boolean}, {@link BigDecimal} for every number, {@link
 * LocalDate}, {@link LocalDateTime}, {@link Instant} and {@link String}.
 */
public final class Values {
  /** Orders values of one family, with NULL last. */
  public static final Comparator<@Nullable Object> NULLS_LAST =
      Comparator.nullsLast(Values::compare);

  public static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

  private Values() {}

  /** A number with no more places after the point than it needs. */
  public static BigDecimal shortest(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.setScale(Math.max(0, stripped.scale()), RoundingMode.UNNECESSARY);
  }

  /** Orders two values of one family; text goes by code point. */
  public static int compare(Object a, Object b) {
    if (a instanceof String left && b instanceof String right) {
      int shared = Math.min(left.length(), right.length());
      for (int i = 0; i < shared; i++) {
        if (left.charAt(i) != right.charAt(i)) {
          return Integer.compare(left.codePointAt(i), right.codePointAt(i));
        }
      }
      return Integer.compare(left.length(), right.length());
    } else if (a instanceof LocalDate left && b instanceof LocalDate right) {
      return left.compareTo(right);
    }
    return ordinal(a).compareTo(ordinal(b));
  }

  /** Orders rows of one length, column by column. */
  public static int compareRows(List<@Nullable Object> a, List<@Nullable Object> b) {
    int order = 0;
    for (int i = 0; order == 0 && i < a.size(); i++) {
      order = NULLS_LAST.compare(a.get(i), b.get(i));
    }
    return order;
  }

  /** A value that is not text, on the number line. Dates and timestamps share microseconds. */
  public static BigDecimal ordinal(Object value) {
    if (value instanceof BigDecimal number) {
      return number;
    }
    if (value instanceof Boolean flag) {
      return flag ? BigDecimal.ONE : BigDecimal.ZERO;
    } else if (value instanceof LocalDate date) {
      return BigDecimal.valueOf(date.toEpochDay()).multiply(BigDecimal.valueOf(MICROS_PER_DAY));
    }
    Instant time =
        value instanceof Instant instant ? instant : timestamp(value).toInstant(ZoneOffset.UTC);
    return BigDecimal.valueOf(time.getEpochSecond())
        .movePointRight(6)
        .add(BigDecimal.valueOf(time.get(ChronoField.NANO_OF_SECOND), 3).stripTrailingZeros());
  }

  /** Undoes {@link #ordinal}. */
  public static Object fromOrdinal(BigDecimal ordinal, DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> ordinal.signum() != 0;
      case DATE -> LocalDate.ofEpochDay(Math.floorDiv(ordinal.longValue(), MICROS_PER_DAY));
      case TIMESTAMP -> EPOCH.plus(ordinal.longValue(), ChronoUnit.MICROS);
      case TIMESTAMPTZ -> Instant.EPOCH.plus(ordinal.longValue(), ChronoUnit.MICROS);
      case INTEGER, DECIMAL, DOUBLE ->
          type.scale() <= DataType.MAX_PRECISION
              ? ordinal.setScale(type.scale(), RoundingMode.UNNECESSARY)
              : ordinal;
      case TEXT -> throw new IllegalArgumentException("text has no ordinal");
    };
  }

  public static LocalDateTime timestamp(Object value) {
    if (value instanceof Moment moment) {
      return moment.clock();
    }
    return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
  }

  /** Exact numbers with no exponent, doubles as in PostgreSQL, and times in ISO 8601. */
  public static String text(Object value) {
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof Moment moment) {
      return text(moment.clock());
    } else if (value instanceof Double number) {
      return Doubles.text(number);
    } else if (value instanceof Float number) {
      return Doubles.text(number.floatValue());
    } else if (value instanceof LocalTime time) {
      return ValueText.text(time);
    } else if (value instanceof byte[] bytes) {
      return ValueText.text(bytes);
    } else if (value instanceof OffsetDateTime time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    }
    return value instanceof LocalDateTime time
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
        : value.toString();
  }
}
