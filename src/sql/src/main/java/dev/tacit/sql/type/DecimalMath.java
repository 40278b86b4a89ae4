package dev.tacit.sql.type;

import ch.obermuhlner.math.big.BigDecimalMath;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.Function;

/**
 * The results on exact numbers that must be rounded. Each keeps the digits that PostgreSQL 15
 * keeps: 16 or more, by estimates that it makes in its base of 10,000 (see its numeric.c).
 */
public final class DecimalMath {
  private static final int DIGITS = 16;

  /** Computed beyond those that are kept. */
  private static final int GUARD_DIGITS = 20;

  private static final double LOG10_E = 0.434294481903252;
  private static final double LN_10 = 2.302585092994046;
  private static final BigDecimal TENTH = new BigDecimal("0.1");

  private DecimalMath() {}

  public static BigDecimal divide(BigDecimal a, BigDecimal b) {
    int weight = weight(a) - weight(b) - (leadingDigit(a) <= leadingDigit(b) ? 1 : 0);
    int scale = Math.max(Math.max(DIGITS - 4 * weight, 0), Math.max(a.scale(), b.scale()));
    return a.divide(b, scale, RoundingMode.HALF_UP);
  }

  public static BigDecimal squareRoot(BigDecimal a) {
    int scale = Math.max(Math.max(DIGITS - 2 * weight(a) - 1, 0), a.scale());
    return a.sqrt(new MathContext(a.precision() + scale + DIGITS))
        .setScale(scale, RoundingMode.HALF_UP);
  }

  /** Of a positive number. */
  public static BigDecimal ln(BigDecimal x) {
    int magnitude = lnMagnitude(x);
    return rounded(magnitude, scale(magnitude, x), context -> ln(x, context));
  }

  /** Of positive numbers. */
  public static BigDecimal log(BigDecimal base, BigDecimal x) {
    int magnitude = lnMagnitude(x) - lnMagnitude(base);
    return rounded(
        magnitude,
        scale(magnitude, base, x),
        context -> ln(x, context).divide(ln(base, context), context));
  }

  public static BigDecimal exp(BigDecimal x) {
    double magnitude = x.doubleValue() * LOG10_E;
    return rounded(magnitude, scale(magnitude, x), context -> exp(x, context));
  }

  /** A negative base needs a whole exponent, and zero one that is not negative. */
  public static BigDecimal power(BigDecimal base, BigDecimal exponent) {
    BigInteger truncated = exponent.toBigInteger();
    boolean whole =
        exponent.compareTo(new BigDecimal(truncated)) == 0 && truncated.bitLength() < Integer.SIZE;
    if (base.signum() == 0) {
      return BigDecimal.valueOf(1L - exponent.signum()).setScale(whole ? scale(0, base) : DIGITS);
    }
    double magnitude =
        ln(base.abs(), MathContext.DECIMAL64).multiply(exponent).doubleValue() * LOG10_E;
    BigDecimal size =
        rounded(
            magnitude,
            whole ? scale(0, base) : scale(magnitude, base, exponent),
            context -> power(base.abs(), exponent, context));
    return base.signum() < 0 && truncated.testBit(0) ? size.negate() : size;
  }

  /** Of a positive base. It is exact if a small whole exponent gives a result that fits. */
  static BigDecimal power(BigDecimal base, BigDecimal exponent, MathContext context) {
    if (exponent.stripTrailingZeros().scale() <= 0 && Math.abs(exponent.doubleValue()) < 1e9) {
      return base.pow(exponent.intValue(), context);
    }
    return exp(ln(base, context).multiply(exponent), context);
  }

  /** To that many digits of the result, however near the number is to 1. */
  static BigDecimal ln(BigDecimal x, MathContext context) {
    BigDecimal excess = x.subtract(BigDecimal.ONE);
    if (excess.signum() == 0) {
      return BigDecimal.ZERO;
    }
    int cancelled = Math.max(0, excess.scale() - excess.precision());
    return cancelled > context.getPrecision()
        ? excess
        : BigDecimalMath.log(x, new MathContext(context.getPrecision() + cancelled + 2));
  }

  static BigDecimal exp(BigDecimal x, MathContext context) {
    return BigDecimalMath.exp(x.round(new MathContext(context.getPrecision() + 5)), context);
  }

  /** A result of about {@code 10^magnitude}, at that scale. */
  private static BigDecimal rounded(
      double magnitude, int scale, Function<MathContext, BigDecimal> result) {
    if (magnitude >= NumberTypes.QUOTIENT.integerDigits()) {
      throw new TacitException(
          ErrorCode.ARITHMETIC,
          "A power would have over "
              + NumberTypes.QUOTIENT.integerDigits()
              + " digits. Compute with its logarithm.");
    }
    if (magnitude + scale < -3) {
      return BigDecimal.ZERO.setScale(scale);
    }
    Deadline.check();
    return result
        .apply(new MathContext((int) magnitude + scale + GUARD_DIGITS))
        .setScale(scale, RoundingMode.HALF_UP);
  }

  private static int scale(double magnitude, BigDecimal... inputs) {
    long scale = Math.max(0, (long) DIGITS - (int) magnitude);
    for (BigDecimal input : inputs) {
      scale = Math.max(scale, input.scale());
    }
    return (int) Math.min(scale, NumberTypes.QUOTIENT.scale());
  }

  /** About the power of ten of a number's logarithm. */
  private static int lnMagnitude(BigDecimal x) {
    BigDecimal excess = x.subtract(BigDecimal.ONE).abs();
    if (excess.compareTo(TENTH) <= 0) {
      return excess.signum() == 0 ? 0 : excess.precision() - excess.scale() - 1;
    }
    int dropped = 4 * weight(x) - 4;
    double leading = x.movePointLeft(dropped).intValue();
    return (int) Math.log10(Math.abs(Math.log(leading) + dropped * LN_10));
  }

  private static int weight(BigDecimal a) {
    return a.signum() == 0 ? 0 : Math.floorDiv(a.precision() - a.scale() - 1, 4);
  }

  private static int leadingDigit(BigDecimal a) {
    return a.abs().movePointLeft(4 * weight(a)).intValue();
  }
}
