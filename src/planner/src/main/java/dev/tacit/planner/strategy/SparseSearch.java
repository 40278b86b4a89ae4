package dev.tacit.planner.strategy;

import dev.tacit.planner.PlannerOptions.Rule;
import dev.tacit.planner.algebra.Deadline;
import dev.tacit.planner.circuit.Costs;
import dev.tacit.planner.circuit.Powers;
import dev.tacit.planner.cube.Cube;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Tabulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Lists the sparse scans worth pricing: by radix, by joint axes and by seating. */
final class SparseSearch {
  private static final List<Integer> RADICES = List.of(4, 16, 64);
  private static final int MAX_DIGIT_TESTS = 2048;
  private static final int MAX_JOINED_AXES = 10;

  /** A table of this size is about as cheap to look up as a product is to compute. */
  private static final int SMALL_TABLE = 64;

  private SparseSearch() {}

  static Set<Formula> formulas(Cube cube, Ring ring, Set<Rule> rules) {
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
    return formulas;
  }

  static List<Design> designs(Cube cube, Ring ring, Set<Rule> rules) {
    Map<List<Axis>, Seating> seatings = new HashMap<>();
    List<Design> designs = new ArrayList<>();
    for (Formula formula : formulas(cube, ring, rules)) {
      for (Arrangement way : arrangements(formula, ring, rules)) {
        Deadline.check();
        Seating seating =
            seatings.computeIfAbsent(way.byValue, axes -> new Seating(cube, ring, axes));
        int fold =
            Math.min(
                Powers.atLeast(cube.facts().size()), ring.rowLength() / seating.layout().columns());
        designs.add(
            new SparseScan(
                ring,
                seating,
                new Mask(cube, ring, seating, formula, way.joint, rules),
                rules.contains(Rule.HYBRID_REDUCTION) ? Math.max(1, fold) : 1));
      }
    }
    return designs;
  }

  /** The axes that are looked up as one, and those by whose value cells are seated. */
  private record Arrangement(List<Axis> joint, List<Axis> byValue) {}

  private static Set<Arrangement> arrangements(Formula formula, Ring ring, Set<Rule> rules) {
    List<Axis> whole =
        formula
            .leaves()
            .filter(leaf -> leaf instanceof Formula.Holds || leaf instanceof Formula.Flag)
            .map(Formula.Leaf::axis)
            .distinct()
            .sorted(Comparator.comparingInt(Axis::extent))
            .toList();
    List<Axis> joinable = rules.contains(Rule.JOIN_AXES) ? whole : List.of();
    Set<Arrangement> ways =
        new LinkedHashSet<>(
            List.of(
                new Arrangement(List.of(), List.of()),
                new Arrangement(joint(joinable, SMALL_TABLE), List.of())));
    if (rules.contains(Rule.SEAT_BY_VALUE) && !whole.isEmpty()) {
      List<Axis> joint = joint(joinable, ring.rowLength());
      ways.add(new Arrangement(List.of(), List.of(whole.get(whole.size() - 1))));
      ways.add(new Arrangement(joint, joint));
    }
    return ways;
  }

  /** The most axes, and then the longest, that have up to so many points together; or none. */
  private static List<Axis> joint(List<Axis> axes, int points) {
    int count = Math.min(axes.size(), MAX_JOINED_AXES);
    return IntStream.range(0, 1 << count)
        .mapToObj(
            set ->
                IntStream.range(0, count)
                    .filter(i -> (set >> i & 1) == 1)
                    .mapToObj(axes::get)
                    .toList())
        .filter(set -> set.size() > 1 && Tabulation.points(set) <= points)
        .max(
            Comparator.<List<Axis>>comparingInt(List::size)
                .thenComparingInt(set -> set.stream().mapToInt(Axis::extent).sum()))
        .orElse(List.of());
  }

  /** Hardly a sparse scan costs less: each chunk looks up every dimension, and joins them. */
  static double floor(Cube cube, Ring ring) {
    Costs costs = new Costs(ring);
    int level = Math.min(ring.maxLevel(), 3);
    int dimensions = cube.condition().dimensions().size();
    return Math.ceil((double) cube.cells() / ring.slots())
        * (Math.max(0, dimensions - 1) * costs.keySwitch(level)
            + dimensions * costs.rescale(level));
  }
}
