package dev.tacit.protocol.plan;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * One digit of a dimension's codes: {@code code / divisor % radix}. A whole dimension is a single
 * digit. NULL takes the position after the last digit value.
 */
public record Axis(int dimension, BigInteger divisor, int radix, boolean nullable) {
  public int extent() {
    return nullable ? radix + 1 : radix;
  }

  public int position(@Nullable BigInteger code) {
    return code == null ? radix : code.divide(divisor).mod(BigInteger.valueOf(radix)).intValue();
  }
}
