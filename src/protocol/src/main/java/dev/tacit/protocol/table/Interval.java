package dev.tacit.protocol.table;

import java.math.BigInteger;
import java.util.StringJoiner;
import java.util.function.DoubleUnaryOperator;

/**
 * A value of INTERVAL, with PostgreSQL's arithmetic. Months and days are kept apart from the time,
 * since their lengths vary. What overflows throws {@link ArithmeticException}.
 */
public record Interval(int months, int days, long micros) {
  public static final int DAYS_PER_MONTH = 30;
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;

  private static final int SECONDS_PER_DAY = 86_400;

  /** What may follow the word INTERVAL, as in {@code INTERVAL '3' MONTH}. */
  public enum Field {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND
  }

  /**
   * Reads {@code 1 year 2 mons 3 days 04:05:06}, {@code 1-2 3 4:05:06} or {@code P1Y2M3DT4H5M6S}.
   *
   * @throws IllegalArgumentException if the text is none of those
   */
  public static Interval parse(String text) {
    return parse(text, Field.YEAR, Field.SECOND);
  }

  /** As {@code INTERVAL 'text' first TO last}: a bare number counts the last field. */
  public static Interval parse(String text, Field first, Field last) {
    return IntervalReader.read(text, first, last).truncatedTo(last);
  }

  /** The difference of two timestamps, in which every 24 hours are a day. */
  public static Interval elapsed(long micros) {
    return new Interval(0, (int) (micros / Values.MICROS_PER_DAY), micros % Values.MICROS_PER_DAY);
  }

  /** Its microseconds at 30 days a month and 24 hours a day, by which intervals compare. */
  public BigInteger span() {
    return BigInteger.valueOf((long) months * DAYS_PER_MONTH + days)
        .multiply(BigInteger.valueOf(Values.MICROS_PER_DAY))
        .add(BigInteger.valueOf(micros));
  }

  public Interval plus(Interval other) {
    return new Interval(
        Math.addExact(months, other.months),
        Math.addExact(days, other.days),
        Math.addExact(micros, other.micros));
  }

  public Interval negated() {
    return new Interval(Math.negateExact(months), Math.negateExact(days), Math.negateExact(micros));
  }

  public Interval times(double factor) {
    return scaled(part -> part * factor);
  }

  public Interval dividedBy(double divisor) {
    return scaled(part -> part / divisor);
  }

  /** Fractions of months become days, and those of days time, with PostgreSQL's roundings. */
  private Interval scaled(DoubleUnaryOperator scale) {
    double allMonths = scale.applyAsDouble(months);
    double allDays = scale.applyAsDouble(days);
    int wholeMonths = Math.toIntExact(whole(allMonths));
    int wholeDays = Math.toIntExact(whole(allDays));
    double spareDays = toMillionths((allMonths - wholeMonths) * DAYS_PER_MONTH);
    double seconds =
        toMillionths((allDays - wholeDays + spareDays - (int) spareDays) * SECONDS_PER_DAY);
    int carried = (int) (seconds / SECONDS_PER_DAY);
    seconds -= carried * SECONDS_PER_DAY;
    return new Interval(
        wholeMonths,
        Math.addExact(wholeDays, carried + (int) spareDays),
        whole(Math.rint(scale.applyAsDouble((double) micros) + seconds * MICROS_PER_SECOND)));
  }

  private static long whole(double number) {
    if (Double.isNaN(number) || number < -0x1p63 || number >= 0x1p63) {
      throw new ArithmeticException();
    }
    return (long) number;
  }

  private static double toMillionths(double number) {
    return Math.rint(number * 1e6) / 1e6;
  }

  /** Without the parts below that field. */
  public Interval truncatedTo(Field last) {
    return switch (last) {
      case YEAR -> new Interval(months - months % 12, 0, 0);
      case MONTH -> new Interval(months, 0, 0);
      case DAY -> new Interval(months, days, 0);
      case HOUR -> new Interval(months, days, micros - micros % MICROS_PER_HOUR);
      case MINUTE -> new Interval(months, days, micros - micros % MICROS_PER_MINUTE);
      case SECOND -> this;
    };
  }

  /** As PostgreSQL prints it, which is also how tables and expressions hold it. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" ");
    int[] counts = {months / 12, months % 12, days};
    String[] units = {" year", " mon", " day"};
    String plus = "";
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        text.add((counts[i] > 0 ? plus : "") + counts[i] + units[i] + (counts[i] == 1 ? "" : "s"));
        plus = counts[i] < 0 ? "+" : "";
      }
    }
    if (micros != 0 || text.length() == 0) {
      text.add((micros < 0 ? "-" : plus) + ValueText.clock(micros));
    }
    return text.toString();
  }
}
