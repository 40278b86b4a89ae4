package dev.tacit.planner.cube.round;

import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.planner.rel.CircuitCost;
import dev.tacit.protocol.limit.Deadline;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What came of pricing one design.
 *
 * @param offer its cheapest, or null if no parameters hold its noise and its sums
 */
record Priced(int depth, Pricing.@Nullable Offer offer) {
  static final Comparator<Priced> CHEAPEST_FIRST =
      Comparator.<Priced>comparingInt(priced -> priced.cost().overrun())
          .thenComparingDouble(priced -> priced.cost().total());

  static Priced of(Pricing pricing) {
    Deadline.check();
    return pricing
        .offers()
        .map(offer -> new Priced(pricing.depth(), offer))
        .min(CHEAPEST_FIRST)
        .orElseGet(() -> new Priced(pricing.depth(), null));
  }

  /**
   * A design that is too deep is worse than one which only passes a limit, and the deeper the
   * worse.
   */
  CircuitCost cost() {
    return offer == null ? new CircuitCost(2 + depth, 0, 0) : offer.cost();
  }

  /** Empty unless it may run. */
  Optional<Pricing.Offer> runnable() {
    return Optional.ofNullable(offer).filter(found -> found.excess() == null);
  }

  /** Why it may not run. */
  String cause() {
    return offer != null
        ? "The cheapest plan needs " + offer.excess() + "."
        : "The shallowest plan has depth "
            + depth
            + ", and no parameter set holds its noise and its sums.";
  }
}
