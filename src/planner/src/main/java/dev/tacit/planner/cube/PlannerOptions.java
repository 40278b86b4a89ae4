package dev.tacit.planner.cube;

import com.google.common.collect.Sets;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.sql.optimizer.Optimizer;
import java.security.SecureRandom;
import java.util.List;
import java.util.Set;

/**
 * What the planner may choose from. Tests narrow it to force a path; answers never depend on it.
 *
 * @param rings smallest first
 * @param numberDictionarySize numbers, dates and timestamps with at most this many distinct values,
 *     spread thinly, are listed instead of being given as a range
 * @param hashTableBytes the largest table of a text column's hashes that a plan carries
 * @param descentRadix the most counts for each group that a round of a descent returns
 * @param random draws the salts and the secret shuffles of a cube
 */
public record PlannerOptions(
    List<Ring> rings,
    Set<Strategy> strategies,
    Set<Tuning> tunings,
    Optimizer optimizer,
    int numberDictionarySize,
    long hashTableBytes,
    int descentRadix,
    SecureRandom random) {
  public static final PlannerOptions DEFAULT =
      new PlannerOptions(
          Ring.BUILT_IN.stream()
              .filter(ring -> TableRings.security(ring) == TableRings.DEFAULT_SECURITY)
              .toList(),
          Set.of(Strategy.values()),
          Set.of(Tuning.values()),
          Optimizer.ALL_RULES,
          4096,
          Limits.HASH_TABLE_BYTES,
          256,
          new SecureRandom());

  /** What the search for a circuit's layout may try. */
  public enum Tuning {
    /** Groups that a secret equality keeps from matching together share a result. */
    SHARE_RESULTS,
    /** A dense contraction may cut one wide dimension into a high and a low digit. */
    SPLIT_WIDE_DIMENSION,
    /** A sparse scan seats cells near the slot of their value, and skips empty diagonals. */
    SEAT_BY_VALUE,
    /** A sparse scan looks several small dimensions up as one. */
    JOIN_AXES,
    /** A sparse scan looks a long table up in several stages. */
    ROUTE_LOOKUPS,
    /** A sparse scan folds several measures into one reply ciphertext. */
    HYBRID_REDUCTION
  }

  /** The word ring serves only a gate, since its primes suit no other modulus. */
  public List<Ring> plainRings() {
    return rings.stream().filter(ring -> !ring.forWords()).toList();
  }

  public PlannerOptions only(Strategy strategy) {
    return new PlannerOptions(
        rings,
        Set.of(strategy),
        tunings,
        optimizer,
        numberDictionarySize,
        hashTableBytes,
        descentRadix,
        random);
  }

  public PlannerOptions without(Tuning tuning) {
    return new PlannerOptions(
        rings,
        strategies,
        Sets.difference(tunings, Set.of(tuning)),
        optimizer,
        numberDictionarySize,
        hashTableBytes,
        descentRadix,
        random);
  }

  public PlannerOptions with(Optimizer other) {
    return new PlannerOptions(
        rings,
        strategies,
        tunings,
        other,
        numberDictionarySize,
        hashTableBytes,
        descentRadix,
        random);
  }

  public PlannerOptions with(SecureRandom other) {
    return new PlannerOptions(
        rings,
        strategies,
        tunings,
        optimizer,
        numberDictionarySize,
        hashTableBytes,
        descentRadix,
        other);
  }
}
