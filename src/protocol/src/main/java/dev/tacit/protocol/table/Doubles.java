package dev.tacit.protocol.table;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import tools.jackson.core.io.NumberOutput;

/**
 * A DOUBLE PRECISION value travels as the shortest decimal that reads back as it. That keeps order
 * and equality, so domains, codes and replies treat it as any other number.
 */
public final class Doubles {
  /** A decimal of this many digits is the shortest form of the double nearest to it. */
  public static final int FAITHFUL_DIGITS = 15;

  public static final int FAITHFUL_REAL_DIGITS = 6;

  private static final BigDecimal HALF = new BigDecimal("0.5");

  private Doubles() {}

  /** The value must be finite. A negative zero becomes zero. */
  public static BigDecimal decimal(double value) {
    // Before Java 19, Double.toString can give a digit too many.
    BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
    return shortest.scale() < 0 ? shortest.setScale(0) : shortest;
  }

  /** Halfway to the next double down. */
  public static BigDecimal lowerEdge(double value) {
    double gap = value > 0 ? value - Math.nextDown(value) : Math.ulp(value);
    return new BigDecimal(value).subtract(new BigDecimal(gap).multiply(HALF));
  }

  /** As PostgreSQL prints it. */
  public static String text(double value) {
    return text(printed(value), FAITHFUL_DIGITS);
  }

  private static String text(BigDecimal number, int plainDigits) {
    BigDecimal digits = number.stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= -4 && exponent < plainDigits
        ? digits.toPlainString()
        : digits.scaleByPowerOfTen(-exponent).toPlainString()
            + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  /** As PostgreSQL prints a REAL. */
  public static String text(float value) {
    BigDecimal digits =
        value == 0 ? BigDecimal.ZERO : between(value, edge(value), edge(-value).negate());
    return text(digits, FAITHFUL_REAL_DIGITS);
  }

  private static BigDecimal edge(float value) {
    float gap = value > 0 ? value - Math.nextDown(value) : Math.ulp(value);
    return new BigDecimal((double) value - gap / 2.0);
  }

  /** PostgreSQL never takes a decimal that lies halfway between two doubles, as 1e23 does. */
  private static BigDecimal printed(double value) {
    double size = Math.abs(value);
    return size == 0 || (size >= Double.MIN_NORMAL && size < 0x1p53)
        ? decimal(value)
        : between(value, lowerEdge(value), lowerEdge(-value).negate());
  }

  /** The shortest decimal near the value that lies strictly between the two. */
  private static BigDecimal between(double value, BigDecimal low, BigDecimal high) {
    for (int digits = 1; ; digits++) {
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal tried = new BigDecimal(value).round(new MathContext(digits, mode));
        if (tried.compareTo(low) > 0 && tried.compareTo(high) < 0) {
          return tried;
        }
      }
    }
  }
}
