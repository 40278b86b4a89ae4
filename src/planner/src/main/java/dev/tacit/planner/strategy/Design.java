package dev.tacit.planner.strategy;

import dev.tacit.planner.circuit.CircuitBuilder;
import dev.tacit.planner.cube.Sums;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.plan.Tabulation;
import java.util.List;

/** One way to lay a cube over the slots of one ring, before levels and moduli are chosen. */
interface Design {
  Strategy strategy();

  Ring ring();

  Layout layout();

  int chunksPerBlock();

  /** What the windows of the circuit's inputs refer to. */
  List<Tabulation> tabulations();

  /** The circuit for that many measures. Its inputs do not depend on their number. */
  CircuitBuilder build(int measures);

  int operands(int measures);

  /** About how many of a chunk's operands are not zero. */
  double usedOperands(int measures);

  /** The operands of one chunk, for the given measures modulo {@code modulus}. */
  Operands chunk(int block, int index, List<Sums> measures, long modulus);
}
