package dev.tacit.protocol.plan;

/**
 * One secret condition on one dimension.
 *
 * @param parameter the n of the template's {@code $n}, or {@link #CHOSEN}
 * @param length the padded length of a list; otherwise 1
 */
public record Atom(int dimension, Comparison comparison, int parameter, int length) {
  /** The parameter that holds what the client chose after the round before. */
  public static final int CHOSEN = 0;

  /** In a fetch, the high digits of those choices. */
  public static final int CHOSEN_HIGH = -1;

  /** Whether the secret is a choice of the client's, and none of the template's. */
  public boolean chosen() {
    return parameter == CHOSEN || parameter == CHOSEN_HIGH;
  }
}
