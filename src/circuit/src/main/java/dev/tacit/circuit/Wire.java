package dev.tacit.circuit;

import java.util.Comparator;

/**
 * The value of a node of a circuit.
 *
 * @param raised it is a product that has not been rescaled
 */
public record Wire(int node, int level, boolean raised) {
  /** Of one depth the older comes first, so that like products are made once. */
  public static final Comparator<Wire> BY_DEPTH =
      Comparator.comparingInt(Wire::depth).thenComparingInt(Wire::node);

  /** The products on its longest path, in a circuit whose levels count down from 0. */
  public int depth() {
    return (raised ? 1 : 0) - level;
  }
}
