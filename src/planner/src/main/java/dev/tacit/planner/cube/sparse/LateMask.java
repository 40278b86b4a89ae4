package dev.tacit.planner.cube.sparse;

import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Residues;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.design.Extension;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Tabulation;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Applies the conditions on which all cells of a group agree to the group's totals, and not to each
 * cell. Their mask is made in a block's first chunk alone: in the others its operands are zero,
 * which the engine skips.
 */
public record LateMask(@Override Design inner, Seating seating, Mask mask) implements Extension {
  /** Every way to apply the condition of {@code cube} after a design for the other conditions. */
  public static List<Design> designs(Design inner, Cube cube) {
    Layout layout = inner.layout();
    int slots = inner.ring().slots();
    if ((long) layout.blocks() * slots > Limits.CUBE_CELLS) {
      return List.of();
    }
    int[] anyCell = new int[cube.groups() + 1];
    Arrays.fill(anyCell, -1);
    IntStream.range(0, cube.cells()).forEach(cell -> anyCell[cube.group(cell)] = cell);
    int[] groupOfColumn = layout.groupOfColumn();
    IntUnaryOperator cellAt =
        seat -> anyCell[groupOfColumn[layout.column(seat / slots, seat % slots)]];
    int[] seats =
        IntStream.range(0, layout.blocks() * slots)
            .filter(seat -> cellAt.applyAsInt(seat) >= 0)
            .toArray();
    Cube seated = cube.coordinates(Arrays.stream(seats).map(cellAt).toArray());
    Seating seating = new Seating(layout, seats, slots);
    return SparseSearch.formulas(cube, inner.ring()).stream()
        .<Design>map(
            formula ->
                new LateMask(
                    inner, seating, new Mask(seated, inner.ring(), seating, formula, List.of())))
        .toList();
  }

  @Override
  public List<Tabulation> tabulations() {
    return Stream.concat(inner.tabulations().stream(), mask.tabulations().stream()).toList();
  }

  /** The shallower of the two factors starts lower, where it costs less. */
  @Override
  public List<Wire> totals(CircuitBuilder circuit, int measures) {
    int lead =
        mask.build(new CircuitBuilder(ring()), 0, 0).depth()
            - inner.totals(new CircuitBuilder(ring()), 1).get(0).depth();
    circuit.startAt(Math.max(0, lead));
    List<Wire> totals = inner.totals(circuit, measures);
    circuit.startAt(Math.max(0, -lead));
    Wire matches =
        circuit.total(mask.build(circuit, inner.tabulations().size(), inner.operands(measures)));
    return totals.stream().map(total -> circuit.product(List.of(total, matches))).toList();
  }

  @Override
  public int operands(int measures) {
    return inner.operands(measures) + mask.operands();
  }

  @Override
  public int repeatedOperands(int measures) {
    return inner.operands(measures);
  }

  @Override
  public double usedOperands(int measures) {
    return inner.usedOperands(measures) + mask.usedOperands();
  }

  @Override
  public double plaintexts(int measures) {
    return inner.plaintexts(measures) + mask.usedOperands() * layout().blocks();
  }

  @Override
  public double entries(int measures) {
    return inner.entries(measures) + mask.entries();
  }

  @Override
  public Consumer<Operands.Sink> chunk(
      int block, int index, List<Residues> measures, long modulus) {
    int[] cells = index == 0 ? seating.cells(block, 0) : new int[0];
    int first = inner.operands(measures.size());
    return inner
        .chunk(block, index, measures, modulus)
        .andThen(
            sink ->
                mask.put(cells, (operand, slot, value) -> sink.put(first + operand, slot, value)));
  }
}
