package dev.tacit.planner.cube.dense;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.PlannerOptions.Tuning;
import dev.tacit.planner.cube.dense.DenseContraction.Tiling;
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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the cheapest cut of the axes into two sides, and the cheapest tiling of it. */
public final class DenseSearch {
  private static final int MAX_CUT_AXES = 10;
  private static final int MAX_DIGIT_TESTS = 64;
  private static final int MAX_TILES = 1 << 18;

  /** Of all blocks together, the empty ones included. */
  private static final int MAX_ALL_TILES = 1 << 22;

  public static final int MAX_PARTS = 64;

  /** More parts make a smaller request, and fewer make less noise. */
  private static final List<Integer> PACKINGS = List.of(MAX_PARTS, 32, 4, 1);

  /** A typical level of a contraction, before the real one is known. */
  private static final int LEVEL = 3;

  private final Cube cube;
  private final Ring ring;
  private final Set<Tuning> tunings;
  private final Costs costs;
  private final Occupancy occupancy;
  private final double perBlock;
  private boolean addsUpGroups;

  private record Choice(Bilinear form, Tiling tiling, double cost) {}

  /** {@code perBlock} is the seconds that each block will cost besides. */
  public DenseSearch(Cube cube, Ring ring, Set<Tuning> tunings, double perBlock) {
    this.occupancy = new Occupancy(cube);
    this.perBlock = perBlock;
    this.cube = cube;
    this.ring = ring;
    this.tunings = tunings;
    this.costs = new Costs(ring);
  }

  /** The search for a circuit that goes on to add up the slots of each group. */
  public DenseSearch addingUpGroups() {
    addsUpGroups = true;
    return this;
  }

  /** The contraction of a cube along those axes, of whose points a tile has {@code width}. */
  public static Design linear(Cube cube, Ring ring, List<Axis> axes, Formula formula, int width) {
    Bilinear form = Bilinear.of(formula, List.of(), axes).orElseThrow();
    return new DenseContraction(
        cube, ring, form, Tiling.of(form, cube.groups(), ring.slots(), 1, width), MAX_PARTS);
  }

  public List<Design> designs() {
    List<Bilinear> forms = formulas().flatMap(this::cuts).toList();
    List<Design> designs = new ArrayList<>();
    Map<List<?>, DenseContraction> tiled = new HashMap<>();
    for (int parts : PACKINGS) {
      // A linear form needs a level less, which the rough cost does not see; so both kinds go on.
      for (boolean linear : List.of(true, false)) {
        forms.stream()
            .filter(form -> form.outer().isEmpty() == linear)
            .flatMap(
                form ->
                    tilings(form)
                        .map(tiling -> new Choice(form, tiling, cost(form, tiling, parts))))
            .min(Comparator.comparingDouble(Choice::cost))
            .ifPresent(
                best ->
                    designs.add(
                        tiled
                            .computeIfAbsent(
                                List.of(best.form, best.tiling),
                                key ->
                                    new DenseContraction(cube, ring, best.form, best.tiling, parts))
                            .packed(parts)));
      }
    }
    return designs;
  }

  private Stream<Formula> formulas() {
    List<Map<Integer, DigitFormulas>> options = new ArrayList<>(List.of(Map.of()));
    IntStream.range(0, cube.dimensions().size())
        .boxed()
        .filter(d -> tunings.contains(Tuning.SPLIT_WIDE_DIMENSION) && Formulas.divisible(cube, d))
        .max(Comparator.comparingDouble(d -> Formulas.extent(cube, d)))
        .filter(
            d ->
                Formulas.extent(cube, d) > ring.slots()
                    && Formulas.extent(cube, d) < (double) MAX_TILES * ring.slots())
        .ifPresent(
            d -> {
              int radix = Powers.atLeast((int) Math.sqrt(Formulas.extent(cube, d)) + 1);
              Stream.of(radix, 8 * radix)
                  .forEach(
                      r ->
                          options.add(
                              Map.of(
                                  d, new DigitFormulas(d, cube.dimensions().get(d).domain(), r))));
            });
    return options.stream().flatMap(digits -> Formulas.of(cube, digits, MAX_DIGIT_TESTS).stream());
  }

  private Stream<Bilinear> cuts(Formula formula) {
    // Longest first, since a group may span little of such an axis.
    List<Axis> axes =
        formula.axes().stream().sorted(Comparator.comparingInt(Axis::extent).reversed()).toList();
    return IntStream.range(0, axes.size() > MAX_CUT_AXES ? 1 : Math.max(1, (1 << axes.size()) - 1))
        .boxed()
        .flatMap(
            mask -> {
              List<Axis> outer =
                  IntStream.range(0, Math.min(axes.size(), MAX_CUT_AXES))
                      .filter(i -> (mask >> i & 1) == 1)
                      .mapToObj(axes::get)
                      .toList();
              List<Axis> inner = axes.stream().filter(axis -> !outer.contains(axis)).toList();
              boolean small =
                  Math.max(Tabulation.points(outer), Tabulation.points(inner))
                          <= Limits.TABULATION_POINTS
                      && (double) Tabulation.points(outer)
                              * Tabulation.points(inner)
                              * cube.groups()
                          <= (double) MAX_ALL_TILES * ring.slots();
              return small ? Bilinear.of(formula, outer, inner).stream() : Stream.empty();
            });
  }

  private Stream<Tiling> tilings(Bilinear form) {
    Deadline.check();
    List<Tiling> tilings = new ArrayList<>();
    int slots = addsUpGroups ? ring.rowLength() : ring.slots();
    int outerPoints = (int) Tabulation.points(form.outer());
    for (int width = 1;
        width <= Math.min(slots, Powers.atLeast((int) Tabulation.points(form.inner())));
        width *= 2) {
      for (int groups = 1; groups * width <= slots && groups < 2 * cube.groups(); groups *= 2) {
        int height = Math.min(outerPoints, slots / width / Math.min(groups, cube.groups()));
        Tiling tiling = Tiling.of(form, cube.groups(), slots, height, width);
        tilings.add(addsUpGroups ? tiling.inOneRow(form, cube.groups(), ring) : tiling);
      }
    }
    return tilings.stream()
        .filter(
            t ->
                (double) t.rows() * t.columns() * form.terms().size() * cube.facts().size()
                        <= MAX_TILES
                    && (double) t.rows() * t.columns() * t.blocks() <= MAX_ALL_TILES);
  }

  private double usedTiles(Bilinear form, Tiling tiling) {
    if (cube.capacity() != null) {
      return (double) tiling.blocks() * tiling.rows() * tiling.columns();
    }
    double spanned =
        (double) tiling.blocks()
            * tiling.rows()
            * occupancy.of(form.outer(), tiling.rows(), tiling.groups())
            * tiling.columns()
            * occupancy.of(form.inner(), tiling.columns(), tiling.groups());
    // Cells that fall at random leave some of those empty.
    return spanned * -Math.expm1(-cube.cells() / spanned);
  }

  private double cost(Bilinear form, Tiling tiling, int maxParts) {
    boolean linear = form.outer().isEmpty();
    double terms = form.terms().size();
    double outputs = (double) tiling.blocks() * cube.facts().size();
    double stretches = terms * tiling.columns();
    double packed = Math.ceil(stretches / tiling.parts(ring, maxParts));
    double perInput = costs.input(LEVEL) + ring.inputBytes(LEVEL) * Costs.SECONDS_PER_BYTE;
    double tiles = cube.facts().size() * usedTiles(form, tiling);
    double rotations =
        addsUpGroups
            ? outputs * Integer.numberOfTrailingZeros(tiling.height() * tiling.width())
            : 0;
    double encoding = Pricing.encodingWeight(tiles * ring.polynomialMemory(LEVEL));
    return (packed + (linear ? 0 : terms * tiling.rows())) * perInput
        + (stretches - packed + rotations) * costs.keySwitch(LEVEL)
        + tiles * (terms * costs.multiplyAdd(LEVEL) + encoding * costs.encode(LEVEL))
        + tiling.blocks() * perBlock
        + (linear
            ? 0
            : outputs
                * (terms * tiling.rows() * (costs.rescale(LEVEL) + 2 * costs.multiplyAdd(LEVEL))
                    + costs.keySwitch(LEVEL)))
        + outputs * (costs.output(LEVEL) + ring.replyBytes() * Costs.SECONDS_PER_BYTE);
  }
}
