package dev.tacit.protocol.plan;

import com.google.common.hash.Hashing;
import java.util.Random;

/**
 * Deals positions into buckets: each stripe of {@code width} consecutive positions is shuffled over
 * them. The buckets are then equally full, and any set of positions is spread at random.
 */
public record Stripes(long seed, int table, int width) {
  /** The bucket of each position of a stripe. */
  public int[] buckets(int stripe) {
    // Random's algorithm is part of its specification, so both sides get the same shuffle.
    Random random =
        new Random(
            Hashing.sha256()
                .newHasher()
                .putLong(seed)
                .putInt(table)
                .putInt(stripe)
                .hash()
                .asLong());
    int[] buckets = new int[width];
    for (int i = 0; i < width; i++) {
      int other = random.nextInt(i + 1);
      buckets[i] = buckets[other];
      buckets[other] = i;
    }
    return buckets;
  }

  /** Undoes {@link #buckets}: the position that a stripe has in each bucket. */
  public int[] positions(int stripe) {
    int[] buckets = buckets(stripe);
    int[] positions = new int[width];
    for (int i = 0; i < width; i++) {
      positions[buckets[i]] = stripe * width + i;
    }
    return positions;
  }
}
