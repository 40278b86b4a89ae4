package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.ColumnShape;
import java.math.BigInteger;
import java.util.stream.IntStream;

/** The numbers that the codes of a width stand for. */
record Window(BigInteger offset, int bits) {
  /**
   * The narrowest of at least so many bits whose offset is zero below the top digit, which aligns
   * any two columns of a grid.
   */
  static Window over(BigInteger low, BigInteger high, int least) {
    return IntStream.iterate(least, bits -> bits + 1)
        .mapToObj(bits -> from(low, bits))
        .filter(window -> window.holds(low, high))
        .findFirst()
        .orElseThrow();
  }

  /**
   * With slack, most of it above. Its width follows from the length of the range, and says nothing
   * of where that lies.
   */
  static Window around(BigInteger low, BigInteger high, BigInteger slack, int least) {
    int bits =
        IntStream.iterate(least, width -> width + 1)
            .filter(
                width -> {
                  BigInteger unaligned =
                      BigInteger.ONE.shiftLeft(ColumnShape.lowBits(width)).subtract(BigInteger.ONE);
                  return high.subtract(low).add(slack.max(unaligned)).bitLength() <= width;
                })
            .findFirst()
            .orElseThrow();
    BigInteger below = slack.shiftRight(2);
    Window centred = from(low.subtract(low.signum() >= 0 ? below.min(low) : below), bits);
    return centred.holds(low, high) ? centred : from(low, bits);
  }

  /** For a lean column, where each bit costs planes. It is neither aligned nor has slack. */
  static Window tight(BigInteger low, BigInteger high, int least) {
    return new Window(low, Math.max(least, high.subtract(low).bitLength()));
  }

  private static Window from(BigInteger low, int bits) {
    return new Window(
        low.shiftRight(ColumnShape.lowBits(bits)).shiftLeft(ColumnShape.lowBits(bits)), bits);
  }

  boolean aligned() {
    return equals(from(offset, bits));
  }

  boolean holds(BigInteger low, BigInteger high) {
    return low.compareTo(offset) >= 0 && high.subtract(offset).bitLength() <= bits;
  }
}
