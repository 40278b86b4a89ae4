package dev.tacit.planner.cube.round;

import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.RowBuckets;
import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.planner.cube.design.Pricing.Offer;
import dev.tacit.planner.cube.design.Scheduled;
import dev.tacit.planner.lookup.RowSelection;
import dev.tacit.planner.rel.CircuitCost;
import dev.tacit.planner.rel.Depth;
import dev.tacit.planner.rel.EvaluateIndependently;
import dev.tacit.planner.rel.Rows;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SettingOffer;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Optimization;
import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.sql.optimizer.Optimized;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.optimizer.Rule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/**
 * Chooses the cheapest exact circuit for one cube: depth is a budget, and time and bytes the cost.
 */
public final class RoundPlanner {
  private static final String REMEDY =
      " Use fewer secret conditions, shorter lists or fewer groups, or make a constant"
          + " PUBLIC(...).";
  private static final String FETCH_REMEDY =
      " Select fewer or shorter columns, lower the LIMIT, or add a PUBLIC(...) condition.";

  private static final List<SettingOffer> FETCH_OFFERS = List.of(SettingOffer.LOWER_ROW_CAP);

  /** These never add depth. Bounds are paired while they are still parts of one AND. */
  private static final List<Rule> REWRITES =
      List.of(new BoundsAsSubtraction(), new DisjointOrAsSum(), new EvaluateIndependently());

  /** From the quickest to search, since each skips what cannot beat the best so far. */
  private static final List<Rule> CIRCUITS =
      List.of(new ContractDensely(), new MaskGroupsLate(), new ScanSparsely());

  /** The names of the rules that are there to save depth. */
  public static final List<String> DEPTH_RULES =
      Stream.concat(REWRITES.stream(), Stream.of(new MaskGroupsLate()))
          .map(Rule::toString)
          .toList();

  private final Optimized masks;
  private final Optional<CubeRound> best;

  /** Searches. */
  public RoundPlanner(Cube cube, PlannerOptions options) {
    masks = masks(cube, options);
    RelNode totals =
        new CubeTotals(masks.plan(), cube.under(((CellMasks) masks.plan()).condition()), options);
    best =
        Optimizer.cheapestFirst(options.optimizer().explore(totals, CIRCUITS)).stream()
            .filter(CubeRound.class::isInstance)
            .map(CubeRound.class::cast)
            .findFirst();
  }

  /** The cube with its condition rewritten, for a circuit that is not chosen here. */
  public static Cube rewritten(Cube cube, PlannerOptions options) {
    return cube.under(((CellMasks) masks(cube, options).plan()).condition());
  }

  /** What the rules did for a circuit of that name and depth, whose own search is direct. */
  public static Optimization around(String name, Cube cube, PlannerOptions options, int depth) {
    Optimized masks = masks(cube, options);
    return new Optimization(
        name + "(depth=[" + depth + "])\n" + Optimized.text(masks.plan()).indent(2).stripTrailing(),
        masks.rules(),
        depth);
  }

  private static Optimized masks(Cube cube, PlannerOptions options) {
    RelNode cells = new Rows(CircuitCost.cluster(), "cube");
    return options
        .optimizer()
        .rewrite(new CellMasks(cells, (Condition.And) cube.condition(), true), REWRITES);
  }

  /** Refuses the query if no circuit is within the limits. */
  public Scheduled scheduled() {
    return scheduled(best.map(round -> round.priced), REMEDY, List.of());
  }

  /** Empty if no circuit is within the limits. */
  public Optional<Offer> offer() {
    return best.flatMap(round -> round.priced.runnable());
  }

  /** That of the best circuit, even if it may not run; empty if there is none. */
  public Optional<Optimization> optimization() {
    return best.map(
        round ->
            new Optimization(
                Optimized.text(round.copy(round.getTraitSet(), List.of(masks.plan()))),
                Stream.concat(masks.rules().stream(), Stream.of(round.rule)).toList(),
                Depth.of(round)));
  }

  /** The round that fetches rows. */
  public static Scheduled fetch(RowBuckets stock, PlannerOptions options) {
    // One row of a bucket is picked, so a result is one word. The design reads the words itself.
    List<Cube.Fact> word =
        List.of(
            new Cube.Fact(
                Measure.Role.WORD, (cell, modulus) -> 0, 1 << (Byte.SIZE * Retrieval.WORD_BYTES)));

    long results = (long) stock.retrieval().words() * stock.retrieval().fetchBuckets();
    if (results > Limits.REPLY_BYTES / Long.BYTES) {
      throw new TacitException(
              ErrorCode.LIMIT_EXCEEDED,
              "The reply needs over "
                  + results * Long.BYTES / 1_000_000
                  + " MB, and the limit is "
                  + Limits.REPLY_BYTES / 1_000_000
                  + "."
                  + FETCH_REMEDY)
          .offering(FETCH_OFFERS);
    }
    return scheduled(
        options.plainRings().stream()
            .flatMap(ring -> RowSelection.designs(stock, ring))
            .map(design -> Priced.of(new Pricing(word, design.dimensions(), design)))
            .min(Priced.CHEAPEST_FIRST),
        FETCH_REMEDY,
        FETCH_OFFERS);
  }

  private static Scheduled scheduled(
      Optional<Priced> best, String remedy, List<SettingOffer> offers) {
    return best.flatMap(Priced::runnable)
        .map(Offer::scheduled)
        .orElseThrow(
            () ->
                new TacitException(
                        ErrorCode.LIMIT_EXCEEDED,
                        best.map(Priced::cause)
                                .orElse("The secret conditions span too many values.")
                            + remedy)
                    .offering(offers));
  }
}
