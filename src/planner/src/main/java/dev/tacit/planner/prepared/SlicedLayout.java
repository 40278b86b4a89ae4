package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.CellTable;
import dev.tacit.planner.cube.Coded;
import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.dense.DenseSearch;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.design.Formulas;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Formula;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Only the cells that exist, each as its record, in slices by the columns that the conditions
 * equate with secrets. A round contracts the slices with the indicator of one, and the client
 * finishes that.
 *
 * @param seats the room of each slice
 * @param width the slices that one plane has
 */
public record SlicedLayout(List<Integer> selected, int seats, int width) implements CubeLayout {
  @Override
  public String kind() {
    return "sliced";
  }

  @Override
  public List<Integer> served() {
    return List.of();
  }

  /** Only one slice is picked. */
  @Override
  public long terms(CubeSizes sizes) {
    return 1;
  }

  int slices(CubeSizes sizes) {
    return (int) sizes.points(selected);
  }

  @Override
  public Optional<Design> design(GroupedCells grouped, Condition.And condition, Ring ring) {
    CellTable cells = grouped.cells();
    int slices = slices(grouped.sizes());
    IntUnaryOperator slice = grouped.sizes().points(cells, selected);
    int[] taken = new int[slices];
    int[] seat = new int[cells.count()];
    Arrays.setAll(seat, cell -> taken[slice.applyAsInt(cell)]++);
    Atom picked = new Atom(0, Comparison.IN, Atom.CHOSEN, 1);
    Cube cube =
        new Cube(
            List.of(
                Coded.numbers(IntStream.range(0, seat.length).map(slice).asLongStream(), slices)),
            new Condition.Compare(picked),
            seats,
            seat,
            List.of());
    Axis axis = Formulas.whole(cube, 0);
    return Optional.of(
        DenseSearch.linear(cube, ring, List.of(axis), new Formula.Holds(axis, picked), width));
  }
}
