package dev.tacit.protocol.plan;

/**
 * One number that a reply holds for each group.
 *
 * @param scale the value is the integer in the reply divided by ten to this power
 * @param moduli how many of the round's plaintext moduli it takes to tell that integer
 */
public record Measure(Role role, int scale, int moduli) {
  /** What a measure is for. */
  public enum Role {
    /** The template's next COUNT or SUM; in a descent, the count. */
    AGGREGATE,
    /**
     * A limb of the group's key times its count, lowest first, so that a group without a match
     * keeps its key hidden. Behind a {@link Gate}, it is the limb alone if the group passes.
     */
    KEY,
    /** The value that a descent has reached, times its count. */
    VALUE,
    /** The matching rows on which an aggregate's arithmetic fails. */
    FAULTS,
    /**
     * A power sum of a {@link Retrieval}'s sketch. It has meaning modulo the first modulus only.
     */
    SYNDROME,
    /** What a {@link Gate} decided, by the client's own numbering. */
    VERDICT,
    /** What a {@link Safeguard.Minimum} has multiplied some aggregates by. */
    FACTOR,
    /** A word of a fetched row. */
    WORD;

    /** Whether the first modulus must hold it alone. */
    public boolean modular() {
      return this == SYNDROME || this == WORD;
    }
  }
}
