package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Ring;
import java.util.List;

/**
 * A circuit to map over the chunks of an encrypted table. It depends on the template and the
 * table's shape alone.
 *
 * @param planes what each operand of the circuit is
 * @param chunksPerBlock how many chunks add up to one set of outputs, so that no slot wraps
 */
public record ScanRequest(
    int version,
    String template,
    String table,
    Circuit circuit,
    List<Plane> planes,
    int chunksPerBlock) {
  public static final int VERSION = 2;

  /** A plane of a column, both by position; or one of the {@link Places}. */
  public record Plane(int column, int index) {}

  public int blocks(int chunks) {
    return (chunks + chunksPerBlock - 1) / chunksPerBlock;
  }

  public long inputBytes(Ring ring) {
    return circuit.inputs().stream()
        .mapToLong(port -> ring.inputBytes(circuit.nodes().get(port.node()).level()))
        .sum();
  }

  public long replyBytes(Ring ring, int chunks) {
    return (long) blocks(chunks) * circuit.outputs().size() * ring.replyBytes();
  }
}
