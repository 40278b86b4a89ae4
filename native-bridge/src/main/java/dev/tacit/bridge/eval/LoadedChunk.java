package dev.tacit.bridge.eval;

import dev.tacit.bridge.Handle;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.wire.Json;
import java.util.List;
import java.util.function.LongFunction;

/** The operands of one chunk, inside the engine. Runs may share it. */
public final class LoadedChunk extends Handle {
  private LoadedChunk(LoadedCircuit circuit, LongFunction<Long> create) {
    super(() -> using(List.of(circuit), ids -> create.apply(ids[0])));
  }

  private LoadedChunk(LoadedCircuit circuit, Operands operands, boolean encode) {
    this(circuit, id -> create(id, operands.starts(), operands.slots(), operands.values(), encode));
  }

  /** Reads each plane from its file when a run needs it. */
  public static LoadedChunk stored(LoadedCircuit circuit, List<StoredPlane> planes) {
    return new LoadedChunk(circuit, id -> locate(id, Json.write(planes)));
  }

  /** Encodes every operand now, which takes a polynomial's memory for each. */
  public static LoadedChunk encoded(LoadedCircuit circuit, Operands operands) {
    return new LoadedChunk(circuit, operands, true);
  }

  /** Encodes an operand each time it is used. */
  public static LoadedChunk compact(LoadedCircuit circuit, Operands operands) {
    return new LoadedChunk(circuit, operands, false);
  }

  private static native long locate(long circuit, byte[] json);

  private static native long create(
      long circuit, int[] starts, int[] slots, long[] values, boolean encode);
}
