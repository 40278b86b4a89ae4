package dev.tacit.sdk.query;

import dev.tacit.planner.circuit.Powers;
import dev.tacit.protocol.plan.Retrieval;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the matches from each bucket's power sums, as a Reed-Solomon decoder finds errors: the
 * Berlekamp-Massey algorithm gives the polynomial whose roots are their stripes.
 */
final class Sketch {
  private final long t;

  private Sketch(long t) {
    this.t = t;
  }

  /** The positions in order; empty if a bucket has more than its sums can tell. */
  static Optional<int[]> positions(Retrieval retrieval, Reply reply) {
    Sketch field = new Sketch(reply.modulus());
    int stripes = Powers.cover(retrieval.rows(), retrieval.buckets());
    Map<Integer, int[]> dealt = new HashMap<>();
    IntStream.Builder positions = IntStream.builder();
    for (int bucket = 0; bucket < retrieval.buckets(); bucket++) {
      long[] sums = reply.residues(bucket);
      long[] locator = field.locator(sums);
      int degree = locator.length - 1;
      int[] roots =
          IntStream.range(0, degree == 0 ? 0 : stripes)
              .filter(stripe -> field.isRoot(locator, stripe + 1L))
              .toArray();
      // Two sums are spare, and check the others.
      if (2 * degree > sums.length - 2 || roots.length != degree) {
        return Optional.empty();
      }
      for (int stripe : roots) {
        positions.add(dealt.computeIfAbsent(stripe, retrieval.sketch()::positions)[bucket]);
      }
    }
    return Optional.of(positions.build().sorted().toArray());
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
        long factor =
            times(
                error,
                BigInteger.valueOf(previousError).modInverse(BigInteger.valueOf(t)).longValue());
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

  private boolean isRoot(long[] polynomial, long x) {
    long value = 0;
    for (long coefficient : polynomial) {
      value = (times(value, x) + coefficient) % t;
    }
    return value == 0;
  }

  /** Both are under 2^32, so the product fits 64 bits without a sign. */
  private long times(long a, long b) {
    return Long.remainderUnsigned(a * b, t);
  }
}
