package dev.tacit.runtime.execute;

import dev.tacit.bridge.eval.StoredPlane;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Ring;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A circuit to map over the chunks of an encrypted table.
 *
 * @param planes the operands of each chunk
 * @param memory about the most that it takes, in bytes
 */
public record StoredScan(
    Ring ring,
    Circuit circuit,
    int chunks,
    int chunksPerBlock,
    IntFunction<List<StoredPlane>> planes,
    long memory) {}
