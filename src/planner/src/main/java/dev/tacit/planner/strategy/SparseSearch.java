package dev.tacit.planner.strategy;

import dev.tacit.planner.PlannerOptions.Rule;
import dev.tacit.planner.circuit.Costs;
import dev.tacit.planner.circuit.Powers;
import dev.tacit.planner.cube.Cube;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Limits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists the sparse scans worth pricing: by radix, by seating, and with or without folding. */
final class SparseSearch {
  private static final List<Integer> RADICES = List.of(4, 16, 64);
  private static final int MAX_DIGIT_TESTS = 2048;

  private SparseSearch() {}

  static List<Design> designs(Cube cube, Ring ring, Set<Rule> rules) {
    Set<Formula> formulas = new LinkedHashSet<>();
    for (int radix : RADICES) {
      for (int wholeUpTo : List.of(radix, 256, Limits.TABULATION_POINTS)) {
        Map<Integer, Digits> digits = new TreeMap<>();
        IntStream.range(0, cube.dimensions().size())
            .filter(
                d ->
                    radix <= ring.rowLength()
                        && Formulas.divisible(cube, d)
                        && Formulas.extent(cube, d) > wholeUpTo + 1)
            .forEach(d -> digits.put(d, new Digits(d, cube.dimensions().get(d).domain(), radix)));
        Formulas.of(cube, digits, rules, MAX_DIGIT_TESTS).ifPresent(formulas::add);
      }
    }

    Map<Optional<Axis>, Seating> seatings = new HashMap<>();
    List<Design> designs = new ArrayList<>();
    for (Formula formula : formulas) {
      Optional<Axis> widest =
          formula
              .leaves()
              .filter(leaf -> leaf instanceof Formula.Holds && rules.contains(Rule.SEAT_BY_VALUE))
              .map(Formula.Leaf::axis)
              .max(Comparator.comparingInt(Axis::extent));
      for (Optional<Axis> byValue : Stream.of(Optional.<Axis>empty(), widest).distinct().toList()) {
        Seating seating =
            seatings.computeIfAbsent(byValue, axis -> new Seating(cube, ring, axis.orElse(null)));
        int fold =
            Math.min(
                Powers.atLeast(cube.facts().size()), ring.rowLength() / seating.layout().columns());
        designs.add(
            new SparseScan(
                cube,
                ring,
                seating,
                formula,
                rules,
                rules.contains(Rule.HYBRID_REDUCTION) ? Math.max(1, fold) : 1));
      }
    }
    return designs;
  }

  /** No sparse scan costs less: each chunk weighs every measure, and joins every two dimensions. */
  static double floor(Cube cube, Ring ring) {
    Costs costs = new Costs(ring);
    int level = Math.min(ring.maxLevel(), 3);
    return Math.ceil((double) cube.cells() / ring.slots())
        * (Math.max(0, cube.dimensions().size() - 1) * costs.keySwitch(level)
            + cube.dimensions().size() * costs.rescale(level));
  }
}
