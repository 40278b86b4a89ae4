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
    BigDecimal digits = printed(value).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= -4 && exponent < FAITHFUL_DIGITS
        ? digits.toPlainString()
        : digits.scaleByPowerOfTen(-exponent).toPlainString()
            + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  /** PostgreSQL never takes a decimal that lies halfway between two doubles, as 1e23 does. */
  private static BigDecimal printed(double value) {
    double size = Math.abs(value);
    if (size == 0 || (size >= Double.MIN_NORMAL && size < 0x1p53)) {
      return decimal(value);
    }
    BigDecimal low = lowerEdge(value);
    BigDecimal high = lowerEdge(-value).negate();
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
