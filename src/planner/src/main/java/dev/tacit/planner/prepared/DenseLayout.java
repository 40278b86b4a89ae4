package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.dense.DenseSearch;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.design.Formulas;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Axis;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A slot for every combination of the padded domains. The server contracts some columns with the
 * client's indicator, and the client weighs the results by the others, so that takes one product.
 *
 * @param width the points of the served columns that one plane has
 */
public record DenseLayout(@Override List<Integer> served, @Override List<Integer> spread, int width)
    implements CubeLayout {
  @Override
  public String kind() {
    return "dense";
  }

  @Override
  public long terms(CubeSizes sizes) {
    return Powers.cover((long) sizes.points(served), width);
  }

  @Override
  public Optional<Design> design(GroupedCells cells, Condition.And condition, Ring ring) {
    Cube cube = cells.cube(spread, condition);
    List<Axis> axes = served.stream().map(column -> Formulas.whole(cube, column)).toList();
    return Formulas.of(cube, Map.of(), 0)
        .map(formula -> DenseSearch.linear(cube, ring, axes, formula, width));
  }
}
