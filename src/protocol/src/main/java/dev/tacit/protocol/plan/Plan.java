package dev.tacit.protocol.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.math.BigIntegerMath;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a client must send to run a template, and how to read the replies. It depends on the
 * template and the tables, never on a constant.
 *
 * @param keys the domains of the group keys. Their codes combine, first key highest, into one
 *     number: the {@link Measure.Role#KEY} measures if there are any, and otherwise the group's
 *     index
 * @param gate null unless one was asked for, and the aggregates and the depth allow it
 * @param safeguard null unless a table is aggregates only
 * @param explained null unless it was asked for
 */
public record Plan(
    int version,
    String id,
    int groups,
    List<Domain.Ordered> keys,
    int keyLimbBits,
    @Nullable Descent descent,
    @Nullable Retrieval retrieval,
    @Nullable Gate gate,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Safeguard safeguard,
    List<Round> rounds,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Explained explained) {
  public static final int VERSION = 1;

  public Plan with(Explained how) {
    return new Plan(
        version, id, groups, keys, keyLimbBits, descent, retrieval, gate, safeguard, rounds, how);
  }

  /**
   * How an order statistic is found. A group's distinct values are ranked, and each round counts
   * the matches by the next digit of the rank: result {@code group * radix + digit}. The client
   * picks a digit, and next asks for the node {@code node * radix + digit}, starting from the
   * group's index.
   */
  public record Descent(int radix, Domain.Ordered values) {
    /**
     * Under noise there is one round, on a tree of two levels. Each of its leaves has so many
     * codes.
     */
    public BigInteger leafCodes() {
      return BigIntegerMath.divide(
          values.size().max(BigInteger.ONE),
          BigInteger.valueOf((long) radix * radix),
          RoundingMode.CEILING);
    }

    /** The results of one group in that tree. */
    public int nodes() {
      return radix + radix * radix;
    }
  }
}
