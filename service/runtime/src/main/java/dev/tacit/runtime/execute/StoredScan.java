package dev.tacit.runtime.execute;

import dev.tacit.bridge.eval.StoredPlane;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.runtime.blob.BlobFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * A circuit to map over the chunks of an encrypted table.
 *
 * @param chunksPerFinish how many chunks cost as much as packing the totals of a block
 * @param planes those of each chunk, with the name of a blob as their file
 */
public record StoredScan(
    Ring ring,
    Circuit circuit,
    int chunks,
    int chunksPerBlock,
    int chunksPerFinish,
    IntFunction<List<StoredPlane>> planes,
    Function<String, Optional<BlobFile>> blobs) {
  /** The planner's limit is an estimate; the engine's is the backstop. */
  public static final long MEMORY_LIMIT = Limits.SCAN_MEMORY * 5 / 4;
}
