package dev.tacit.planner.cube.design;

import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Residues;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.plan.Tabulation;
import java.util.List;
import java.util.function.Consumer;

/** One way to lay a cube over the slots of one ring, before levels and moduli are chosen. */
public interface Design {
  Strategy strategy();

  Ring ring();

  Layout layout();

  int chunksPerBlock();

  /** What the windows of the circuit's inputs refer to. */
  List<Tabulation> tabulations();

  /** Adds the total of each measure to a circuit. The inputs do not depend on their number. */
  List<Wire> totals(CircuitBuilder circuit, int measures);

  /** As {@link dev.tacit.protocol.circuit.Program#sealed}. */
  default boolean sealed() {
    return true;
  }

  /** The slots of a block, from the first, that may hold a cell, if they are all in one row. */
  default int span() {
    return ring().rowLength();
  }

  /** Whether the engine must work on empty operands too, so that its time does not show them. */
  default boolean hidesGaps() {
    return false;
  }

  /** No more than its depth. Unlike that, it is known without building the circuit. */
  default int leastDepth() {
    return 0;
  }

  /** Whether its circuit can be built at all. That may take a pass over the cells. */
  default boolean possible() {
    return true;
  }

  /** No more than about its seconds, and known without the circuit. */
  default double leastSeconds() {
    return 0;
  }

  int operands(int measures);

  /**
   * How many operands, from the first, are in every chunk. The rest are in a block's first alone.
   */
  default int repeatedOperands(int measures) {
    return operands(measures);
  }

  /** About how many operands of all chunks are not zero. */
  default double plaintexts(int measures) {
    return usedOperands(measures) * layout().blocks() * chunksPerBlock();
  }

  /** About how many of a chunk's operands are not zero. */
  double usedOperands(int measures);

  /** About how many slots of a chunk's operands are not zero. */
  double entries(int measures);

  /** Puts the operands of one chunk, for the given measures modulo {@code modulus}. */
  Consumer<Operands.Sink> chunk(int block, int index, List<Residues> measures, long modulus);
}
