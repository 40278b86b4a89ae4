package dev.tacit.planner.scan.pack;

import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableShape;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One encrypted exchange on one table.
 *
 * @param inputs the scalar in each part of each input; null where a part is spare
 * @param outputs the result that each part of each output adds to, or {@link #SPARE}; spare parts
 *     at the end may be left out
 * @param bounds for each result, the most that one row adds to it
 * @param depth the levels that it uses
 * @param sign -1 if its outputs are taken from the results, and not added
 */
public record Scan(
    TableShape table,
    Ring ring,
    Circuit circuit,
    List<ScanRequest.Plane> planes,
    int chunksPerBlock,
    List<List<@Nullable Scalar>> inputs,
    List<List<Integer>> outputs,
    Map<Integer, Long> bounds,
    int depth,
    double cpuSeconds,
    int sign) {
  public static final int SPARE = -1;

  /** One scalar of a family. */
  public record Scalar(SecretScalars family, int index) {}

  public Scan subtracted() {
    return new Scan(
        table,
        ring,
        circuit,
        planes,
        chunksPerBlock,
        inputs,
        outputs,
        bounds,
        depth,
        cpuSeconds,
        -sign);
  }

  public ScanRequest request(String template) {
    return new ScanRequest(
        ScanRequest.VERSION, template, table.name(), circuit, planes, chunksPerBlock);
  }
}
