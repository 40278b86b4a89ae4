package dev.tacit.protocol.circuit;

import java.math.BigInteger;

/** Rounding for slot geometry. */
public final class Powers {
  private static final double FAILURE = 0x1p-64;

  private Powers() {}

  /** The load that no bucket passes but with probability 2^-64, by Chernoff's bound. */
  public static int fullest(int matches, int buckets) {
    double mean = (double) matches / buckets;
    int load = (int) Math.ceil(mean);
    while (load < matches
        && buckets * Math.exp(-mean) * Math.pow(Math.E * mean / (load + 1), load + 1.0) > FAILURE) {
      load++;
    }
    return load;
  }

  /** The least power of two that is at least n. */
  public static int atLeast(int n) {
    return n <= 1 ? 1 : Integer.highestOneBit(n - 1) << 1;
  }

  /** The least of 1, 2, 3, 4, 6, 8, 12 and so on that is at least n. */
  public static BigInteger coarse(BigInteger n) {
    BigInteger power =
        BigInteger.ONE.shiftLeft(n.max(BigInteger.ONE).subtract(BigInteger.ONE).bitLength());
    BigInteger between = power.subtract(power.shiftRight(2));
    return between.compareTo(n) >= 0 ? between : power;
  }

  public static int coarse(long n) {
    return coarse(BigInteger.valueOf(n)).intValueExact();
  }

  /** How many pieces of that size cover n. */
  public static int cover(long n, long size) {
    return Math.toIntExact((n + size - 1) / size);
  }
}
