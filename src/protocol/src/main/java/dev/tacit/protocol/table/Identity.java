package dev.tacit.protocol.table;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes an object that equals that of another value just when SQL finds the values equal. */
public final class Identity {
  private static final int LONG_DIGITS = 18;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** The microseconds of so many days have no more than those digits. */
  private static final long SHORT_DAYS = 10_000_000;

  private Identity() {}

  public static @Nullable Object of(@Nullable Object value) {
    if (value == null || value instanceof String) {
      return value;
    } else if (value instanceof LocalDate date && Math.abs(date.toEpochDay()) < SHORT_DAYS) {
      return date.toEpochDay() * MICROS_PER_DAY;
    }
    BigDecimal ordinal = Values.ordinal(value);
    BigDecimal number = isLong(ordinal) ? ordinal : ordinal.stripTrailingZeros();
    return isLong(number) ? (Object) number.longValue() : number;
  }

  public static List<?> ofAll(List<@Nullable Object> values) {
    @Nullable Object[] identities = new Object[values.size()];
    for (int i = 0; i < identities.length; i++) {
      identities[i] = of(values.get(i));
    }
    return Arrays.asList(identities);
  }

  private static boolean isLong(BigDecimal number) {
    return number.scale() <= 0 && number.precision() - number.scale() <= LONG_DIGITS;
  }
}
