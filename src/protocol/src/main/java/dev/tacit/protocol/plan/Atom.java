package dev.tacit.protocol.plan;

/**
 * One secret condition on one dimension.
 *
 * @param parameter the n of the template's {@code $n}, or {@link #DESCENT}
 * @param length the padded length of a list; otherwise 1
 */
public record Atom(int dimension, Comparison comparison, int parameter, int length) {
  /** The parameter that holds the nodes which a descent chose in the round before. */
  public static final int DESCENT = 0;
}
