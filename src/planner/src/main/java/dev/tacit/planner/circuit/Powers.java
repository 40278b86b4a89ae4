package dev.tacit.planner.circuit;

/** Rounding for slot geometry. */
public final class Powers {
  private Powers() {}

  /** The least power of two that is at least n. */
  public static int atLeast(int n) {
    return n <= 1 ? 1 : Integer.highestOneBit(n - 1) << 1;
  }

  /** How many pieces of that size cover n. */
  public static int cover(long n, long size) {
    return Math.toIntExact((n + size - 1) / size);
  }
}
