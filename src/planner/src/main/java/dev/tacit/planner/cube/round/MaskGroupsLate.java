package dev.tacit.planner.cube.round;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.dense.DenseSearch;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.sparse.LateMask;
import dev.tacit.planner.cube.sparse.SparseSearch;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.sql.optimizer.Rule;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Applies the conditions on which all cells of a group agree to the group's totals, and not to each
 * cell.
 *
 * <pre>
 * before: CubeTotals(by k)
 *           CellMasks(f(k), g(x))
 * after:  CubeRound(f(k) * totals by k)
 *           CellMasks(g(x))
 * </pre>
 */
final class MaskGroupsLate extends Rule {
  /** About what a small mask costs. */
  private static final int MASK_KEY_SWITCHES = 20;

  /** As many as a dense search offers. */
  private static final int PRICED_DESIGNS = 8;

  MaskGroupsLate() {
    super(pattern -> pattern.operand(CubeTotals.class).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    CubeTotals totals = call.rel(0);
    if (totals.mayGain(0)) {
      totals.cube.parted().ifPresent(parted -> offer(call, totals, parted));
    }
  }

  private static void offer(RelOptRuleCall call, CubeTotals totals, Cube.Parted parted) {
    PlannerOptions options = totals.options;
    for (Ring ring : totals.rings()) {
      if (totals.mayGain(SparseSearch.floor(parted.byCell(), ring))) {
        double perBlock = MASK_KEY_SWITCHES * new Costs(ring).keySwitch(ring.maxLevel());
        for (Strategy strategy : EnumSet.copyOf(options.strategies())) {
          List<Design> inners =
              strategy == Strategy.DENSE
                  ? new DenseSearch(parted.byCell(), ring, options.tunings(), perBlock).designs()
                  : SparseSearch.designs(parted.byCell(), ring, options.tunings());
          cheapest(inners, totals).stream()
              .flatMap(inner -> LateMask.designs(inner, parted.byGroup()).stream())
              .forEach(design -> totals.offer(call, Priced.of(totals.pricing(design))));
        }
      }
    }
  }

  private static Optional<Design> cheapest(List<Design> designs, CubeTotals totals) {
    return designs.stream()
        .filter(design -> design.leastDepth() <= design.ring().maxLevel())
        .sorted(Comparator.comparingDouble(Design::leastSeconds))
        .filter(Design::possible)
        .map(design -> Map.entry(design, Priced.of(totals.pricing(design))))
        .filter(priced -> priced.getValue().runnable().isPresent())
        .limit(PRICED_DESIGNS)
        .min(Map.Entry.comparingByValue(Priced.CHEAPEST_FIRST))
        .map(Map.Entry::getKey);
  }
}
