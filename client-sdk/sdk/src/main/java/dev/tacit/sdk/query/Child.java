package dev.tacit.sdk.query;

import java.util.function.IntToLongFunction;

/** Where a descent goes next, and the place that it then seeks within that child. */
public record Child(int digit, long place) {
  /** Among {@code radix} counts, the one that holds a place; or the last. */
  public static Child among(IntToLongFunction count, int radix, long place) {
    Child found = new Child(0, place);
    long before = 0;
    for (int digit = 0; digit < radix; digit++) {
      found = before <= place ? new Child(digit, place - before) : found;
      before += count.applyAsLong(digit);
    }
    return found;
  }
}
