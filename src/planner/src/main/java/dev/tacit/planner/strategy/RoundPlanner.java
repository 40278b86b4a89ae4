package dev.tacit.planner.strategy;

import dev.tacit.planner.PlannerOptions;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.strategy.Pricing.Offer;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Strategy;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the cheapest exact circuit for one cube: depth is a budget, and time and bytes the cost.
 */
public final class RoundPlanner {
  private static final String REMEDY =
      " Use fewer secret conditions, shorter lists or fewer groups, or make a constant"
          + " PUBLIC(...).";

  /** About what pricing the sparse scans takes, and so the least that one must be able to save. */
  private static final double SEARCH_SECONDS = 0.5;

  private final Cube cube;
  private final PlannerOptions options;
  private @Nullable Offer best;
  private @Nullable Offer cheapestRefused;
  private int leastDepth = Integer.MAX_VALUE;

  private RoundPlanner(Cube cube, PlannerOptions options) {
    this.cube = cube;
    this.options = options;
  }

  public static Scheduled plan(Cube cube, PlannerOptions options) {
    return new RoundPlanner(cube, options).choose();
  }

  private Scheduled choose() {
    if (options.strategies().contains(Strategy.DENSE)) {
      // A contraction gains nothing from a ring larger than the first that fits it.
      for (Iterator<Ring> rings = options.rings().iterator(); best == null && rings.hasNext(); ) {
        new DenseSearch(cube, rings.next(), options.rules()).designs().forEach(this::consider);
      }
    }
    for (Ring ring :
        options.strategies().contains(Strategy.SPARSE) ? options.rings() : List.<Ring>of()) {
      if (best == null || best.cost() > SparseSearch.floor(cube, ring) + SEARCH_SECONDS) {
        SparseSearch.designs(cube, ring, options.rules()).forEach(this::consider);
      }
    }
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
    throw new TacitException(ErrorCode.LIMIT_EXCEEDED, cause + REMEDY);
  }

  private void consider(Design design) {
    Pricing pricing = new Pricing(cube, design);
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
