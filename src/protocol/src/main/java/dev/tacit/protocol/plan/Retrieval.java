package dev.tacit.protocol.plan;

import dev.tacit.protocol.circuit.Powers;

/**
 * How a plan returns rows. The service puts the template's rows in order, breaking ties at random,
 * and a row's position is its place in that order. The rounds are, in turn:
 *
 * <ol>
 *   <li>Under a LIMIT, a descent to the stretch of {@code leaf} positions that holds the last row
 *       wanted. Each round counts matches by the next digit of the stretch's number.
 *   <li>One that locates the matches up to there. With {@code buckets} of 0 it counts each
 *       position. Otherwise measure j of a bucket is the sum of (stripe + 1)^j over its matches.
 *   <li>A fetch. Each of {@code tables} tables holds every row in one of its {@code width} buckets,
 *       and the client picks one stripe of each bucket. Result {@code word * tables * width +
 *       bucket} is that word of the picked row.
 * </ol>
 *
 * <p>For a later page the client runs the same rounds, descends further, and subtracts the sums of
 * the page before.
 *
 * @param seed decides the {@link Stripes}; it is no secret
 * @param words the length of a row, padded to the longest
 */
public record Retrieval(
    int rows, int radix, int leaf, int buckets, int tables, int width, int words, long seed) {
  public static final int WORD_BYTES = 3;

  /**
   * With four tables of at least 64 buckets, half full, the client finds a bucket for each row but
   * with probability under 2^-64: the likeliest failure is five rows that share all four buckets.
   */
  public static final int TABLES = 4;

  private static final int MIN_WIDTH = 64;

  /** The buckets of each of the {@link #TABLES}, to fetch so many rows. */
  public static int cuckooWidth(int rows) {
    return Math.max(MIN_WIDTH, Powers.atLeast(rows) / 2);
  }

  public Stripes sketch() {
    return new Stripes(seed, -1, buckets);
  }

  public Stripes table(int number) {
    return new Stripes(seed, number, width);
  }

  public int fetchBuckets() {
    return tables * width;
  }
}
