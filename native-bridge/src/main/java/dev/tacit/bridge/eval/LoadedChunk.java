package dev.tacit.bridge.eval;

import dev.tacit.bridge.Handle;
import dev.tacit.protocol.circuit.Operands;
import java.util.List;

/** The plaintext operands of one chunk, inside the engine. Runs may share it. */
public final class LoadedChunk extends Handle {
  private LoadedChunk(LoadedCircuit circuit, Operands operands, boolean encode) {
    super(
        () ->
            using(
                List.of(circuit),
                ids ->
                    create(
                        ids[0], operands.starts(), operands.slots(), operands.values(), encode)));
  }

  /** Encodes every operand now, which takes a polynomial's memory for each. */
  public static LoadedChunk encoded(LoadedCircuit circuit, Operands operands) {
    return new LoadedChunk(circuit, operands, true);
  }

  /** Encodes an operand each time it is used. */
  public static LoadedChunk compact(LoadedCircuit circuit, Operands operands) {
    return new LoadedChunk(circuit, operands, false);
  }

  private static native long create(
      long circuit, int[] starts, int[] slots, long[] values, boolean encode);
}
