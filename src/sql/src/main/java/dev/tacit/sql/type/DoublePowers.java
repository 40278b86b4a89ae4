package dev.tacit.sql.type;

import dev.tacit.protocol.table.Doubles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.Supplier;

/**
 * Logarithms and powers of doubles. PostgreSQL leaves them to the C library, whose results are all
 * but always the nearest double. Java's are not, so these are computed as decimals.
 */
public final class DoublePowers {
  private static final MathContext CONTEXT = new MathContext(28);

  /** No double is as large as e to this power, or as small as its inverse. */
  private static final double MAX_LN = 750;

  private static final double LOG10_E = 0x1.bcb7b1526e50ep-2;
  private static final double LOG10_2_HIGH = 0x1.34413509f6p-2;
  private static final double LOG10_2_LOW = 0x1.9fef311f12b36p-42;

  private DoublePowers() {}

  /** Of a positive number. */
  public static BigDecimal ln(BigDecimal x) {
    return Doubles.decimal(DecimalMath.ln(binary(x), CONTEXT).doubleValue());
  }

  /** Of a positive number. It is not always the nearest: glibc takes the steps of Sun's fdlibm. */
  public static BigDecimal log10(BigDecimal x) {
    double value = x.doubleValue();
    int shift = value < Double.MIN_NORMAL ? 54 : 0;
    int exponent = Math.getExponent(Math.scalb(value, shift)) - shift;
    int twos = exponent < 0 ? exponent + 1 : exponent;
    double rest = DecimalMath.ln(new BigDecimal(Math.scalb(value, -twos)), CONTEXT).doubleValue();
    return Doubles.decimal((twos * LOG10_2_LOW + LOG10_E * rest) + twos * LOG10_2_HIGH);
  }

  public static BigDecimal exp(BigDecimal x) {
    return within(x.doubleValue(), () -> DecimalMath.exp(binary(x), CONTEXT));
  }

  /** A negative base needs a whole exponent, and zero one that is not negative. */
  public static BigDecimal power(BigDecimal base, BigDecimal exponent) {
    if (base.signum() == 0) {
      return BigDecimal.valueOf(1L - exponent.signum());
    }
    BigDecimal size =
        within(
            Math.log(Math.abs(base.doubleValue())) * exponent.doubleValue(),
            () -> DecimalMath.power(binary(base.abs()), binary(exponent), CONTEXT));
    return base.signum() < 0 && binary(exponent).toBigInteger().testBit(0) ? size.negate() : size;
  }

  private static BigDecimal within(double ln, Supplier<BigDecimal> result) {
    return DoubleMath.nearest(
        Math.abs(ln) < MAX_LN ? result.get() : BigDecimal.ONE.scaleByPowerOfTen((int) MAX_LN));
  }

  private static BigDecimal binary(BigDecimal x) {
    return new BigDecimal(DoubleMath.nearest(x).doubleValue());
  }
}
