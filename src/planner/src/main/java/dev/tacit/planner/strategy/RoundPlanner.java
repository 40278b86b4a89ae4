package dev.tacit.planner.strategy;

import dev.tacit.planner.PlannerOptions;
import dev.tacit.planner.PlannerOptions.Rule;
import dev.tacit.planner.algebra.Deadline;
import dev.tacit.planner.circuit.Costs;
import dev.tacit.planner.cube.Coded;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Stock;
import dev.tacit.planner.strategy.Pricing.Offer;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.protocol.plan.Strategy;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the cheapest exact circuit for one cube: depth is a budget, and time and bytes the cost.
 */
public final class RoundPlanner {
  private static final String REMEDY =
      " Use fewer secret conditions, shorter lists or fewer groups, or make a constant"
          + " PUBLIC(...).";

  private static final String FETCH_REMEDY =
      " Select fewer or shorter columns, lower the LIMIT or --max-rows, or add a PUBLIC(...)"
          + " condition.";

  /** About what pricing the sparse scans takes, and so the least that one must be able to save. */
  private static final double SEARCH_SECONDS = 0.5;

  /**
   * A circuit that runs this long is slow to build too, so it waits until the others are priced.
   */
  private static final double LARGE_SECONDS = 10;

  /** A design that waits holds a seat for each cell. */
  private static final int MAX_WAITING_CELLS = 1 << 20;

  /** About what a small mask costs. */
  private static final int MASK_KEY_SWITCHES = 20;

  private static final int AMPLE_LEVELS = 7;

  private @Nullable Offer best;
  private @Nullable Offer cheapestRefused;
  private int leastDepth = Integer.MAX_VALUE;

  private RoundPlanner() {}

  public static Scheduled plan(Cube cube, PlannerOptions options) {
    return new RoundPlanner().search(cube, options).choice(REMEDY);
  }

  /** Empty if no circuit is within the limits. */
  static Optional<Offer> offer(Cube cube, PlannerOptions options) {
    return Optional.ofNullable(new RoundPlanner().search(cube, options).best);
  }

  /** The round that fetches rows. */
  public static Scheduled fetch(Stock stock, PlannerOptions options) {
    // One row of a bucket is picked, so a result is one word. The design reads the words itself.
    List<Cube.Fact> word =
        List.of(
            new Cube.Fact(
                Measure.Role.WORD, (cell, modulus) -> 0, 1 << (Byte.SIZE * Retrieval.WORD_BYTES)));
    RoundPlanner planner = new RoundPlanner();
    long results = (long) stock.retrieval().words() * stock.retrieval().fetchBuckets();
    if (results > Limits.REPLY_BYTES / Long.BYTES) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The reply needs over "
              + results * Long.BYTES / 1_000_000
              + " MB, and the limit is "
              + Limits.REPLY_BYTES / 1_000_000
              + "."
              + FETCH_REMEDY);
    }
    for (Ring ring : options.plainRings()) {
      Selection.designs(stock, ring)
          .forEach(design -> planner.consider(new Pricing(word, design.dimensions(), design)));
    }
    return planner.choice(FETCH_REMEDY);
  }

  private RoundPlanner search(Cube cube, PlannerOptions options) {
    Function<Design, Pricing> pricing =
        design ->
            new Pricing(
                cube.facts(), cube.dimensions().stream().map(Coded::domain).toList(), design);
    Set<Rule> rules = options.rules();
    boolean dense = options.strategies().contains(Strategy.DENSE);
    boolean sparse = options.strategies().contains(Strategy.SPARSE);
    // A contraction gains nothing from a ring larger than the first that fits it.
    for (Iterator<Ring> rings = options.plainRings().iterator();
        dense && best == null && rings.hasNext(); ) {
      new DenseSearch(cube, rings.next(), rules, 0)
          .designs().stream().map(pricing).forEach(this::consider);
    }
    List<Map.Entry<Design, Double>> large = new ArrayList<>();
    Cube.Parted parted =
        rules.contains(Rule.LATE_MASK) && mayGain(0) ? cube.parted().orElse(null) : null;
    for (Ring ring : options.plainRings()) {
      if (parted != null && mayGain(SparseSearch.floor(parted.byCell(), ring))) {
        double perBlock = MASK_KEY_SWITCHES * new Costs(ring).keySwitch(ring.maxLevel());
        Stream.of(
                dense
                    ? new DenseSearch(parted.byCell(), ring, rules, perBlock).designs()
                    : List.<Design>of(),
                sparse ? SparseSearch.designs(parted.byCell(), ring, rules) : List.<Design>of())
            .flatMap(inners -> cheapest(inners, pricing).stream())
            .flatMap(inner -> LateMask.designs(inner, parted.byGroup(), rules).stream())
            .map(pricing)
            .forEach(this::consider);
      }
      if (sparse && mayGain(SparseSearch.floor(cube, ring))) {
        for (Design design : SparseSearch.designs(cube, ring, rules)) {
          double seconds = design.leastSeconds();
          if (design.leastDepth() > ring.maxLevel()) {
            leastDepth = Math.min(leastDepth, design.leastDepth());
          } else if (seconds > LARGE_SECONDS && cube.cells() <= MAX_WAITING_CELLS) {
            large.add(Map.entry(design, seconds));
          } else if (best == null || seconds < best.cost()) {
            consider(pricing.apply(design));
          }
        }
      }
      // A larger ring pays only by allowing depth, and past this much it hardly does.
      if (best != null && ring.maxLevel() >= AMPLE_LEVELS) {
        break;
      }
    }
    large.sort(Map.Entry.comparingByValue());
    for (Map.Entry<Design, Double> design : large) {
      if (best != null
          ? design.getValue() < best.cost()
          : design.getValue() < Limits.CPU_SECONDS || cheapestRefused == null) {
        consider(pricing.apply(design.getKey()));
      }
    }
    return this;
  }

  private boolean mayGain(double floor) {
    return best == null || best.cost() > floor + SEARCH_SECONDS;
  }

  private static Optional<Design> cheapest(
      List<Design> designs, Function<Design, Pricing> pricing) {
    return designs.stream()
        .flatMap(
            design ->
                pricing
                    .apply(design)
                    .offers()
                    .filter(offer -> offer.excess() == null)
                    .map(offer -> Map.entry(design, offer.cost())))
        .min(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  private Scheduled choice(String remedy) {
    if (best != null) {
      return best.scheduled();
    }
    String cause =
        cheapestRefused != null
            ? "The cheapest plan needs " + cheapestRefused.excess() + "."
            : leastDepth == Integer.MAX_VALUE
                ? "The secret conditions span too many values."
                : "The shallowest plan has depth "
                    + leastDepth
                    + ", and no parameter set holds its noise and its sums.";
    throw new TacitException(ErrorCode.LIMIT_EXCEEDED, cause + remedy);
  }

  private void consider(Pricing pricing) {
    Deadline.check();
    leastDepth = Math.min(leastDepth, pricing.depth());
    pricing
        .offers()
        .forEach(
            offer -> {
              if (offer.excess() == null) {
                best = cheaper(best, offer);
              } else {
                cheapestRefused = cheaper(cheapestRefused, offer);
              }
            });
  }

  private static Offer cheaper(@Nullable Offer current, Offer offer) {
    return current == null || offer.cost() < current.cost() ? offer : current;
  }
}
