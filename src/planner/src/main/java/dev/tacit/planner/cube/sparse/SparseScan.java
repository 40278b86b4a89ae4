package dev.tacit.planner.cube.sparse;

import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Residues;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Ring;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * HADES's scan, over the cube's cells: a {@link Mask}, weighed by each measure. The measures come
 * last, so they all share one mask.
 */
public record SparseScan(
    @Override Ring ring, @Override Seating seating, @Override Mask mask, int fold)
    implements SeatedScan {
  @Override
  public Layout layout() {
    return seating.layout().withFold(fold);
  }

  @Override
  public List<Wire> totals(CircuitBuilder circuit, int measures) {
    Wire matches = mask.build(circuit, 0, 0);
    return IntStream.range(0, measures)
        .mapToObj(
            measure ->
                circuit.total(circuit.dot(List.of(matches), List.of(mask.operands() + measure))))
        .toList();
  }

  @Override
  public boolean possible() {
    return mask.possible();
  }

  @Override
  public int leastDepth() {
    return mask.leastDepth() + 1;
  }

  @Override
  public double leastSeconds() {
    return mask.leastSeconds((double) layout().blocks() * chunksPerBlock());
  }

  @Override
  public int operands(int measures) {
    return mask.operands() + measures;
  }

  @Override
  public double usedOperands(int measures) {
    return mask.usedOperands() + measures;
  }

  @Override
  public double entries(int measures) {
    return mask.entries() + (double) measures * ring.slots();
  }

  @Override
  public Consumer<Operands.Sink> chunk(
      int block, int index, List<Residues> measures, long modulus) {
    int[] cells = seating.cells(block, index);
    return sink -> {
      mask.put(cells, sink);
      int first = mask.operands();
      for (int measure = 0; measure < measures.size(); measure++) {
        Residues sums = measures.get(measure);
        for (int cell : cells) {
          sink.put(first + measure, seating.slot(cell), sums.residue(cell, modulus));
        }
      }
    };
  }
}
