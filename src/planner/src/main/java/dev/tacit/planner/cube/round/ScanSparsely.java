package dev.tacit.planner.cube.round;

import dev.tacit.planner.cube.design.Design;
import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.planner.cube.sparse.SparseSearch;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.sql.optimizer.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Seats the cells that exist in slots, and looks each condition up for each, as HADES does for
 * rows. It is for domains too large to contract.
 *
 * <pre>
 * before: CubeTotals
 *           CellMasks(f(x), g(y))
 * after:  CubeRound(the sum of lookup(f) * lookup(g) * measure)
 * </pre>
 */
final class ScanSparsely extends Rule {
  /** Designs are priced from the most promising on. The search ends with so many that may run. */
  private static final int RUNNABLE_DESIGNS = 5;

  /** Small circuits are quick to price, so it goes on until they have had so many operands. */
  private static final int PRICED_OPERANDS = 4000;

  ScanSparsely() {
    super(pattern -> pattern.operand(CubeTotals.class).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    CubeTotals totals = call.rel(0);
    List<Design> designs = new ArrayList<>();
    for (Ring ring : totals.rings()) {
      if (totals.options.strategies().contains(Strategy.SPARSE)
          && totals.mayGain(SparseSearch.floor(totals.cube, ring))) {
        designs.addAll(SparseSearch.designs(totals.cube, ring, totals.options.tunings()));
      }
      // A shallow ring's designs wait for the next one's, since a large circuit is slow to build.
      if (CubeTotals.ample(ring)) {
        offer(call, totals, designs);
        designs.clear();
      }
    }
    offer(call, totals, designs);
  }

  private static void offer(RelOptRuleCall call, CubeTotals totals, List<Design> designs) {
    int further = RUNNABLE_DESIGNS;
    int operands = 0;
    for (Map.Entry<Design, Double> promise :
        designs.stream()
            .map(
                design ->
                    Map.entry(
                        design, design.leastSeconds() * Pricing.leastModuli(totals.cube.facts())))
            .sorted(Map.Entry.comparingByValue())
            .toList()) {
      Design design = promise.getKey();
      double seconds = promise.getValue();
      if (design.leastDepth() > design.ring().maxLevel()) {
        totals.offer(call, new Priced(design.leastDepth(), null));
        // One that is sure to pass the limit is priced only to word the refusal.
      } else if ((totals.planned()
              ? (further > 0 || operands < PRICED_OPERANDS) && seconds < totals.best().total()
              : seconds < Limits.CPU_SECONDS || totals.best().overrun() > 1)
          && design.possible()) {
        Priced priced = Priced.of(totals.pricing(design));
        further -= priced.runnable().isPresent() ? 1 : 0;
        operands += design.operands(1);
        totals.offer(call, priced);
      }
    }
  }
}
