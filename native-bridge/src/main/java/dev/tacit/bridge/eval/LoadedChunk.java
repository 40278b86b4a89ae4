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

  /** Reads each plane from its file when a run needs it. */
  public static LoadedChunk stored(LoadedCircuit circuit, List<StoredPlane> planes) {
    return new LoadedChunk(circuit, id -> locate(id, Json.write(planes)));
  }

  /**
   * Encodes operands now while they fit {@code encodedBytes}, at a polynomial's memory for each.
   * Every run encodes the others for itself.
   */
  public static LoadedChunk plain(LoadedCircuit circuit, Operands operands, long encodedBytes) {
    return new LoadedChunk(
        circuit,
        id -> create(id, operands.starts(), operands.slots(), operands.values(), encodedBytes));
  }

  private static native long locate(long circuit, byte[] json);

  private static native long create(
      long circuit, int[] starts, int[] slots, long[] values, long encodedBytes);
}
