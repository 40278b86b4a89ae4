package dev.tacit.sdk.descent;

import java.math.BigInteger;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * What one round of a descent tells: each group's matches under its prefix, by their next digit.
 */
public final class DigitCounts {
  final int radix;
  private final IntToLongFunction counts;
  private final BigInteger prefixScale;
  private final int digitShift;

  private DigitCounts(int radix, IntToLongFunction counts, long prefixScale, int digitShift) {
    this.radix = radix;
    this.counts = counts;
    this.prefixScale = BigInteger.valueOf(prefixScale);
    this.digitShift = digitShift;
  }

  /** For prefixes that grow at their low end. {@code counts} goes by group and then by digit. */
  public static DigitCounts appended(int radix, IntToLongFunction counts) {
    return new DigitCounts(radix, counts, radix, 0);
  }

  /** For prefixes as wide as a code, in which the digit takes the bits from {@code shift} up. */
  public static DigitCounts atBit(int shift, int radix, IntToLongFunction counts) {
    return new DigitCounts(radix, counts, 1, shift);
  }

  long count(int group, int digit) {
    return counts.applyAsLong(group * radix + digit);
  }

  long total(int group) {
    return IntStream.range(0, radix).mapToLong(digit -> count(group, digit)).sum();
  }

  BigInteger extend(BigInteger prefix, int digit) {
    return prefix.multiply(prefixScale).add(BigInteger.valueOf(digit).shiftLeft(digitShift));
  }
}
