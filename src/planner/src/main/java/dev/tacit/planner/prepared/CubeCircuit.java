package dev.tacit.planner.prepared;

import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Noise;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.scan.pack.ScanLimits;
import dev.tacit.protocol.circuit.Circuit;
import dev.tacit.protocol.circuit.Op;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.CubeFiles;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.plan.Input;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The circuit of one round on a cube's planes.
 *
 * @param design without cells
 * @param planes for each operand of the circuit, its number among those that a chunk stores
 */
record CubeCircuit(
    Design design, Circuit circuit, List<Input> inputs, int depth, List<Integer> planes) {
  /**
   * At the lowest levels at which the totals of those words decrypt; empty if the ring has too few.
   */
  static Optional<CubeCircuit> of(CubeLayout layout, Design design, List<Integer> words) {
    Ring ring = design.ring();
    CircuitBuilder builder = CircuitBuilder.onPlanes(ring);
    builder.outputs(
        design.totals(builder, words.size()).stream()
            .map(total -> layout.finish(builder, total, ring))
            .toList(),
        1);
    int operands = design.operands(words.size());
    int shared = design.operands(0);
    int each = design.operands(1) - shared;
    List<Integer> planes =
        IntStream.range(0, operands)
            .mapToObj(
                i ->
                    i < shared
                        ? i
                        : shared + words.get((i - shared) / each) * each + (i - shared) % each)
            .toList();
    int depth = builder.depth();
    for (int top = depth - 1; top <= ring.maxLevel(); top++) {
      Circuit circuit = builder.circuit(top, TableRings.modulus(ring), operands);
      if (Noise.decrypts(ring, circuit, design.chunksPerBlock())) {
        return Optional.of(new CubeCircuit(design, circuit, builder.inputsAt(top), depth, planes));
      }
    }
    return Optional.empty();
  }

  int chunks() {
    return design.layout().blocks() * design.chunksPerBlock();
  }

  double seconds() {
    return ScanLimits.seconds(design.ring(), circuit, chunks(), design.chunksPerBlock());
  }

  /**
   * The bands of a cube that stores just its planes. One that it does not read serves shallower
   * conditions.
   */
  List<CubeFiles.Band> bands(long bandBytes) {
    int[] levels = new int[circuit.operands()];
    Arrays.fill(levels, -1);
    circuit.nodes().stream()
        .filter(node -> node.op() == Op.PLANE)
        .forEach(node -> levels[node.value()] = Math.max(levels[node.value()], node.level()));
    int top = Arrays.stream(levels).max().orElseThrow();
    List<CubeFiles.Band> bands = new ArrayList<>();
    for (int read : levels) {
      int level = read < 0 ? top : read;
      CubeFiles.Band last = bands.isEmpty() ? null : bands.get(bands.size() - 1);
      if (last != null
          && last.level() == level
          && last.bytes(design.ring()) < bandBytes
          && last.planes() < CubeFiles.MAX_BAND_PLANES) {
        bands.set(bands.size() - 1, new CubeFiles.Band(last.planes() + 1, level));
      } else {
        bands.add(new CubeFiles.Band(1, level));
      }
    }
    return bands;
  }

  /** Empty if it reads a plane above the level at which those bands store it. */
  Optional<ScanRequest> request(String template, String cube, List<CubeFiles.Band> bands) {
    List<ScanRequest.Plane> stored = new ArrayList<>();
    for (int band = 0; band < bands.size(); band++) {
      for (int index = 0; index < bands.get(band).planes(); index++) {
        stored.add(new ScanRequest.Plane(band, index));
      }
    }
    List<ScanRequest.Plane> read = planes.stream().map(stored::get).toList();
    return circuit.nodes().stream()
            .allMatch(
                node ->
                    node.op() != Op.PLANE
                        || node.level() <= bands.get(read.get(node.value()).column()).level())
        ? Optional.of(
            new ScanRequest(
                ScanRequest.VERSION, template, cube, circuit, read, design.chunksPerBlock()))
        : Optional.empty();
  }
}
