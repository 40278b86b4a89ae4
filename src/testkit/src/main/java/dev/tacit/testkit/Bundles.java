package dev.tacit.testkit;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Op;

/** Reads off a circuit how its results were bundled. */
public final class Bundles {
  private Bundles() {}

  /** The results that share each total. */
  public static int size(Circuit circuit) {
    return circuit.nodes().stream()
            .filter(node -> node.op() == Op.ACCUMULATE)
            .findFirst()
            .orElseThrow()
            .args()
            .size()
        / 2;
  }
}
