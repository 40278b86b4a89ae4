package dev.tacit.protocol.plan;

import java.util.List;

/**
 * One ciphertext that the client sends for each plaintext modulus.
 *
 * @param parts how many vectors it has room for; those past {@code windows} are zero
 */
public record Input(int level, int parts, List<Window> windows) {
  /**
   * A stretch of a tabulation laid over the slots: slot s holds point {@code offset + s / run %
   * period}, or zero past the last point.
   */
  public record Window(int tabulation, int offset, int period, int run) {}
}
