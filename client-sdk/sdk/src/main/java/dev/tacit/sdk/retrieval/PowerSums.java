package dev.tacit.sdk.retrieval;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads sums of v times x^j, modulo a prime, as a Reed-Solomon decoder does: the Berlekamp-Massey
 * algorithm gives the polynomial whose roots are the x, and interpolation then gives each v.
 */
public final class PowerSums {
  private final long t;

  public PowerSums(long t) {
    this.t = t;
  }

  /** The sums over what has been added since the {@code earlier} ones, if there are such. */
  public long[] since(long @Nullable [] earlier, long[] sums) {
    if (earlier == null) {
      return sums;
    }
    long[] added = new long[sums.length];
    Arrays.setAll(added, j -> Math.floorMod(sums[j] - earlier[j], t));
    return added;
  }

  /** The candidates that the sums hold; empty if there are more than the sums can tell. */
  public Optional<long[]> roots(long[] sums, long[] candidates) {
    long[] locator = locator(sums);
    int degree = locator.length - 1;
    long[] roots =
        Arrays.stream(candidates).filter(x -> degree > 0 && valueAt(locator, x) == 0).toArray();
    // Two sums are spare, and check the others.
    return 2 * degree > sums.length - 2 || roots.length != degree
        ? Optional.empty()
        : Optional.of(roots);
  }

  /**
   * For each x, the weights of the sums that leave its v: the polynomial that is 1 there and 0 at
   * the others.
   */
  public List<long[]> weights(long[] xs) {
    long[] all = new long[xs.length + 1];
    all[0] = 1;
    for (int i = 0; i < xs.length; i++) {
      for (int j = i + 1; j > 0; j--) {
        all[j] = Math.floorMod(all[j] - times(all[j - 1], xs[i]), t);
      }
    }
    List<long[]> weights = new ArrayList<>();
    for (long x : xs) {
      long[] others = new long[xs.length];
      for (int j = 0; j < others.length; j++) {
        others[j] = (all[j] + (j == 0 ? 0 : times(others[j - 1], x))) % t;
      }
      long scale = inverse(valueAt(others, x));
      weights.add(
          IntStream.range(0, others.length)
              .mapToLong(j -> times(others[others.length - 1 - j], scale))
              .toArray());
    }
    return weights;
  }

  /** Weighs the sums from {@code first} on. */
  public long dot(long[] weights, long[] sums, int first) {
    long total = 0;
    for (int j = 0; j < weights.length; j++) {
      total = (total + times(weights[j], sums[first + j])) % t;
    }
    return total;
  }

  private long inverse(long value) {
    return BigInteger.valueOf(value).modInverse(BigInteger.valueOf(t)).longValue();
  }

  /** The shortest recurrence that the sums obey, highest coefficient first. */
  private long[] locator(long[] sums) {
    long[] current = new long[sums.length + 1];
    long[] previous = new long[sums.length + 1];
    current[0] = 1;
    previous[0] = 1;
    int length = 0;
    int shift = 1;
    long previousError = 1;
    for (int n = 0; n < sums.length; n++, shift++) {
      long error = 0;
      for (int i = 0; i <= length; i++) {
        error = (error + times(current[i], sums[n - i])) % t;
      }
      if (error != 0) {
        long[] before = current.clone();
        long factor = times(error, inverse(previousError));
        for (int i = shift; i < current.length; i++) {
          current[i] = Math.floorMod(current[i] - times(factor, previous[i - shift]), t);
        }
        if (2 * length <= n) {
          length = n + 1 - length;
          previous = before;
          previousError = error;
          shift = 0;
        }
      }
    }
    return Arrays.copyOf(current, length + 1);
  }

  private long valueAt(long[] polynomial, long x) {
    long value = 0;
    for (long coefficient : polynomial) {
      value = (times(value, x) + coefficient) % t;
    }
    return value;
  }

  /** Both are under 2^32, so the product fits 64 bits without a sign. */
  private long times(long a, long b) {
    return Long.remainderUnsigned(a * b, t);
  }
}
