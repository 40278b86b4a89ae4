package dev.tacit.protocol.encrypted;

import java.util.Optional;

/**
 * Planes that are not stored, since they follow from where a row lies. A row's place is its chunk
 * times the slots of a chunk, plus its slot.
 */
public final class Places {
  /** A place is told modulo this, which is below every table's plaintext modulus. */
  public static final int PERIOD = 1 << ColumnShape.WORD_BITS;

  private static final int POWERS = -1;
  private static final int DIGITS = -2;
  private static final int RADIX = 1 << ColumnShape.DIGIT_BITS;
  private static final int MAX_SHIFT = 48;

  /**
   * What a plane holds for the place p. If {@code least} is 0, that is (1 + p mod {@link #PERIOD})
   * to the {@code power}. Otherwise it is 1 where the digit of p at {@code shift} is at least that.
   *
   * @param first the place of slot 0
   */
  public record Pattern(long first, int power, int shift, int least) {
    /** What it holds in a slot. */
    public long at(long slot, long modulus) {
      long place = first + slot;
      if (least > 0) {
        return (place >> shift) % RADIX >= least ? 1 : 0;
      }
      long value = 1;
      for (int i = 0; i < power; i++) {
        value = value * (1 + place % PERIOD) % modulus;
      }
      return value;
    }
  }

  private Places() {}

  public static ScanRequest.Plane power(int exponent) {
    return new ScanRequest.Plane(POWERS, exponent);
  }

  public static ScanRequest.Plane digit(int shift, int least) {
    return new ScanRequest.Plane(DIGITS, shift * RADIX + least);
  }

  /** Empty unless the plane is one of these. */
  public static Optional<Pattern> pattern(ScanRequest.Plane plane, long first) {
    int index = plane.index();
    if (plane.column() == POWERS && index >= 0) {
      return Optional.of(new Pattern(first, index, 0, 0));
    }
    return plane.column() == DIGITS && index % RADIX > 0 && index / RADIX <= MAX_SHIFT
        ? Optional.of(new Pattern(first, 0, index / RADIX, index % RADIX))
        : Optional.empty();
  }
}
