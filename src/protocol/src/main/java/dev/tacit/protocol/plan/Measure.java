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
    /** The group's key times its count, so that a group without a match keeps its key hidden. */
    KEY,
    /** The value that a descent has reached, times its count. */
    VALUE,
    /** The matching rows on which an aggregate's arithmetic fails. */
    FAULTS
  }
}
