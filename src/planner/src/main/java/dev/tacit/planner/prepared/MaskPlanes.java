package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.design.DigitFormulas;
import dev.tacit.planner.cube.design.Formulas;
import dev.tacit.planner.cube.round.RoundPlanner;
import dev.tacit.planner.cube.sparse.Mask;
import dev.tacit.planner.cube.sparse.Seating;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Axis;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The planes that say which values a seated cell has.
 *
 * @param cut those of the columns that are cut into digits
 * @param radix of those digits. NULL takes one more position
 */
public record MaskPlanes(List<Integer> columns, List<Integer> cut, int radix) {
  private static final int MAX_DIGIT_TESTS = 256;

  /** Empty if the condition needs a table of all the values of a column that is cut. */
  Optional<Mask> mask(Cube written, Ring ring, Seating seating) {
    Cube cube = RoundPlanner.rewritten(written, PlannerOptions.DEFAULT);
    Map<Integer, DigitFormulas> digits = new TreeMap<>();
    cut.forEach(
        column ->
            digits.put(
                column, new DigitFormulas(column, cube.dimensions().get(column).domain(), radix)));
    if (cube.condition()
        .atoms()
        .anyMatch(atom -> atom.comparison().arbitrary() && cut.contains(atom.dimension()))) {
      return Optional.empty();
    }
    List<Axis> axes =
        columns.stream()
            .flatMap(
                column ->
                    digits.containsKey(column)
                        ? digits.get(column).axes().stream()
                        : Stream.of(Formulas.whole(cube, column)))
            .toList();
    return Formulas.of(cube, digits, MAX_DIGIT_TESTS)
        .map(formula -> new Mask(cube, ring, seating, axes, formula));
  }
}
