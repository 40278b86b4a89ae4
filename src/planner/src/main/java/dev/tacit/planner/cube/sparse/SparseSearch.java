package dev.tacit.planner.cube.sparse;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.PlannerOptions.Tuning;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.design.DigitFormulas;
import dev.tacit.planner.cube.design.Formulas;
import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Tabulation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Lists the sparse scans worth pricing: by radix, by joint axes, by seating and by stages. */
public final class SparseSearch {
  private static final List<Integer> RADICES = List.of(4, 16, 64);
  private static final int MAX_DIGIT_TESTS = 2048;
  private static final int MAX_JOINED_AXES = 10;
  private static final int MAX_STAGES = 4;

  /** A table of this size is about as cheap to look up as a product is to compute. */
  private static final int SMALL_TABLE = 64;

  /** Of the lookup of a dimension, however it is cut into digits. */
  private static final int LEAST_MASKS = 16;

  private SparseSearch() {}

  public static Set<Formula> formulas(Cube cube, Ring ring) {
    Set<Formula> formulas = new LinkedHashSet<>();
    for (int radix : RADICES) {
      for (int wholeUpTo : List.of(radix, 256, Limits.TABULATION_POINTS)) {
        Map<Integer, DigitFormulas> digits = new TreeMap<>();
        IntStream.range(0, cube.dimensions().size())
            .filter(
                d ->
                    radix <= ring.rowLength()
                        && Formulas.divisible(cube, d)
                        && Formulas.extent(cube, d) > wholeUpTo + 1)
            .forEach(
                d -> digits.put(d, new DigitFormulas(d, cube.dimensions().get(d).domain(), radix)));
        Formulas.of(cube, digits, MAX_DIGIT_TESTS).ifPresent(formulas::add);
      }
    }
    return formulas;
  }

  public static List<Design> designs(Cube cube, Ring ring, Set<Tuning> tunings) {
    Map<List<Axis>, Seating> seatings = new HashMap<>();
    List<Design> designs = new ArrayList<>();
    Set<List<Object>> tried = new HashSet<>();
    for (Formula formula : formulas(cube, ring)) {
      for (Arrangement way : arrangements(formula, ring, tunings)) {
        Deadline.check();
        Seating plain = seatings.computeIfAbsent(List.of(), axes -> new Seating(cube, ring, axes));
        Seating seating =
            plain.roomy(ring.slots())
                ? seatings.computeIfAbsent(way.byValue, axes -> new Seating(cube, ring, axes))
                : plain;
        int fold =
            Math.min(
                Powers.atLeast(cube.facts().size()), ring.rowLength() / seating.layout().columns());
        if (!tried.add(List.of(formula, way.joint, seating))) {
          continue;
        }
        for (int stages = 1; stages <= MAX_STAGES; stages++) {
          Mask mask = new Mask(cube, ring, seating, formula, way.joint, stages);
          designs.add(
              new SparseScan(
                  ring,
                  seating,
                  mask,
                  tunings.contains(Tuning.HYBRID_REDUCTION) ? Math.max(1, fold) : 1));
          if ((stages == 1 && !mask.hasLongTable())
              || mask.leastDepth() + 2 >= ring.maxLevel()
              || !tunings.contains(Tuning.ROUTE_LOOKUPS)
              || cube.capacity() != null) {
            break;
          }
        }
      }
    }
    return designs;
  }

  /** The axes that are looked up as one, and those by whose value cells are seated. */
  private record Arrangement(List<Axis> joint, List<Axis> byValue) {}

  private static Set<Arrangement> arrangements(Formula formula, Ring ring, Set<Tuning> tunings) {
    List<Axis> whole =
        formula
            .leaves()
            .filter(leaf -> leaf instanceof Formula.Holds || leaf instanceof Formula.Flag)
            .map(Formula.Leaf::axis)
            .distinct()
            .sorted(Comparator.comparingInt(Axis::extent))
            .toList();
    List<Axis> joinable = tunings.contains(Tuning.JOIN_AXES) ? whole : List.of();
    Set<Arrangement> ways =
        new LinkedHashSet<>(
            List.of(
                new Arrangement(List.of(), List.of()),
                new Arrangement(joint(joinable, SMALL_TABLE), List.of())));
    if (tunings.contains(Tuning.SEAT_BY_VALUE) && !whole.isEmpty()) {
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
  public static double floor(Cube cube, Ring ring) {
    Costs costs = new Costs(ring);
    int level = Math.min(ring.maxLevel(), 3);
    List<Integer> dimensions = cube.condition().dimensions();
    // Seats may make the lookup of one dimension free.
    double masks =
        dimensions.stream()
            .mapToDouble(d -> Math.min(LEAST_MASKS, Formulas.extent(cube, d)))
            .sorted()
            .limit(Math.max(0, dimensions.size() - 1))
            .sum();
    return Math.ceil((double) cube.cells() / ring.slots())
        * Pricing.leastModuli(cube.facts())
        * (Math.max(0, dimensions.size() - 1) * costs.keySwitch(level)
            + dimensions.size() * costs.rescale(level)
            + masks * (costs.multiplyAdd(level) + Pricing.CACHED_ENCODING * costs.encode(level)));
  }
}
