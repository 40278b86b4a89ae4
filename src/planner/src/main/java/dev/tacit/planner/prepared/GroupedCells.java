package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.CellTable;
import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.protocol.plan.Measure;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The cells of a cube, each with the number of its combination of the listed columns.
 *
 * @param parts for each of the template's counts and sums, its measure
 */
public record GroupedCells(
    CellTable cells, CubeSizes sizes, CellTable.Classes groups, List<Integer> parts) {
  /** With no cell, for a circuit that is to run on stored ones. */
  static GroupedCells none(CubeTemplate template, CubeSizes sizes) {
    CellTable cells = template.newCells().build();
    return new GroupedCells(cells, sizes, cells.classes(List.of()), List.of());
  }

  /** Grouped by the listed columns, and then by those. */
  Cube cube(List<Integer> spread, Condition.And condition) {
    int points = (int) sizes.points(spread);
    IntUnaryOperator point = sizes.points(cells, spread);
    int[] group =
        IntStream.range(0, cells.count())
            .map(cell -> groups.ofCell()[cell] * points + point.applyAsInt(cell))
            .toArray();
    return new Cube(sizes.padded(cells), condition, sizes.groups() * points, group, List.of());
  }

  /** Grouped by the listed columns, with the template's counts and sums for facts. */
  Cube withFacts(Condition.And condition) {
    List<Cube.Fact> facts =
        parts.stream()
            .map(cells.measures()::get)
            .map(
                sums ->
                    new Cube.Fact(
                        Measure.Role.AGGREGATE, sums, sums.bound(groups.ofCell(), sizes.groups())))
            .toList();
    return new Cube(sizes.padded(cells), condition, sizes.groups(), groups.ofCell(), facts);
  }
}
