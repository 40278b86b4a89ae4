package dev.tacit.planner.scan.outcome;

/**
 * What a step on the server may take.
 *
 * @param terms about the most sums or secret scalars that there is time for
 * @param risks whether it may be one that fails, on some data or constants, after its last request
 */
public record Allowance(double terms, boolean risks) {
  public static final Allowance ANY = new Allowance(Double.POSITIVE_INFINITY, true);
}
