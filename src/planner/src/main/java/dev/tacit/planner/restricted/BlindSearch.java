package dev.tacit.planner.restricted;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.cube.Coded;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.dense.DenseSearch;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.planner.cube.design.Scheduled;
import dev.tacit.planner.cube.sparse.Mask;
import dev.tacit.planner.cube.sparse.Seating;
import dev.tacit.planner.cube.sparse.SparseScan;
import dev.tacit.planner.cube.sparse.SparseSearch;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Strategy;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses a circuit for a cube that has no cells yet, and then lays the cells out for that one. */
final class BlindSearch {
  /** No scan of more seats is within the limit on CPU. */
  private static final double MAX_SEATS = 1e9;

  final Cube empty;
  final Measures measures;
  private final int minimum;
  private final long mostRows;
  private final PlannerOptions options;
  private @Nullable Choice best;

  private record Choice(Ring ring, Strategy strategy, int number, Pricing.Offer offer) {}

  /** With a {@code minimum} of 0, the circuit withholds nothing. */
  BlindSearch(Cube empty, Measures measures, int minimum, long mostRows, PlannerOptions options) {
    this.empty = empty;
    this.measures = measures;
    this.minimum = minimum;
    this.mostRows = mostRows;
    this.options = options;
    for (Strategy strategy : Strategy.values()) {
      for (Ring ring : options.plainRings()) {
        // A larger ring pays only by allowing depth.
        if (options.strategies().contains(strategy)
            && (strategy == Strategy.DENSE || measures.stride() == 1)
            && (best == null || best.strategy != strategy || best.offer.excess() != null)) {
          search(ring, strategy);
        }
      }
    }
  }

  boolean isCheaperThan(BlindSearch other) {
    return best != null && (other.best == null || best.offer.cost().isLt(other.best.offer.cost()));
  }

  /** The round, unless none is within the limits. */
  Round round() {
    if (best == null || best.offer.excess() != null) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          (best == null
                  ? "No circuit is deep or wide enough."
                  : "The cheapest plan needs " + best.offer.excess() + ".")
              + " On an aggregates-only table, a plan allows for every value that a compared column"
              + " could have in every group. Use fewer groups, compare published columns, or make a"
              + " constant PUBLIC(...).");
    }
    return best.offer.scheduled().round();
  }

  /** That round, on the cube with its cells. */
  Scheduled on(Cube filled) {
    Round round = round();
    Choice choice = requireNonNull(best);
    Design design = designs(filled, choice.ring, choice.strategy).get(choice.number);
    Scheduled scheduled = pricing(filled, design).offer(round.moduli()).orElseThrow().scheduled();
    return new Scheduled(round, scheduled.programs());
  }

  private void search(Ring ring, Strategy strategy) {
    List<Design> designs = designs(empty, ring, strategy);
    for (int number :
        IntStream.range(0, designs.size())
            .boxed()
            .sorted(Comparator.comparingDouble(i -> designs.get(i).leastSeconds()))
            .toList()) {
      Design design = designs.get(number);
      double ceiling =
          best == null
              ? Double.MAX_VALUE
              : best.offer.excess() == null ? best.offer.cost().total() : Limits.CPU_SECONDS;
      if (design.leastDepth() <= ring.maxLevel() && design.leastSeconds() < ceiling) {
        pricing(empty, design)
            // A count that reached a modulus could look like a small one.
            .offersAbove(minimum == 0 ? 0 : (double) mostRows)
            .forEach(
                offer ->
                    best =
                        best == null || offer.cost().isLt(best.offer.cost())
                            ? new Choice(ring, strategy, number, offer)
                            : best);
      }
    }
  }

  private Pricing pricing(Cube cube, Design design) {
    Deadline.check();
    return new Pricing(
        cube.facts(),
        cube.dimensions().stream().map(Coded::domain).toList(),
        new RestrictedDesign(design, measures, minimum));
  }

  private List<Design> designs(Cube cube, Ring ring, Strategy strategy) {
    if (strategy == Strategy.DENSE) {
      DenseSearch search = new DenseSearch(cube, ring, options.tunings(), 0);
      return (minimum == 0 ? search : search.addingUpGroups())
          .designs().stream()
              .filter(design -> measures.stride() == 1 || design.layout().columns() > 1)
              .toList();
    }
    int seats = requireNonNull(cube.capacity()).perGroup();
    if ((double) seats * cube.groups() > MAX_SEATS) {
      return List.of();
    }
    int row = ring.rowLength();
    int columns =
        Math.min(row, Math.max(Powers.atLeast(cube.groups()), row / Powers.atLeast(seats)));
    Seating seating = new Seating(cube, ring, columns, Powers.cover(seats, row / columns));
    return SparseSearch.formulas(cube, ring).stream()
        .<Design>map(
            formula ->
                new SparseScan(ring, seating, new Mask(cube, ring, seating, formula, List.of()), 1))
        .toList();
  }
}
