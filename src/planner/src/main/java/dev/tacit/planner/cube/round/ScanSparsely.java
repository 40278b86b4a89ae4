package dev.tacit.planner.cube.round;

import dev.tacit.planner.cube.design.Design;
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
  /**
   * A circuit that runs this long is slow to build too, so it waits until the others are priced.
   */
  private static final double LARGE_SECONDS = 10;

  /** A design that waits holds a seat for each cell. */
  private static final int MAX_WAITING_CELLS = 1 << 20;

  ScanSparsely() {
    super(pattern -> pattern.operand(CubeTotals.class).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    CubeTotals totals = call.rel(0);
    List<Map.Entry<Design, Double>> large = new ArrayList<>();
    for (Ring ring : totals.rings()) {
      if (totals.options.strategies().contains(Strategy.SPARSE)
          && totals.mayGain(SparseSearch.floor(totals.cube, ring))) {
        for (Design design : SparseSearch.designs(totals.cube, ring, totals.options.tunings())) {
          double seconds = design.leastSeconds();
          if (design.leastDepth() > ring.maxLevel()) {
            totals.offer(call, new Priced(design.leastDepth(), null));
          } else if (seconds > LARGE_SECONDS && totals.cube.cells() <= MAX_WAITING_CELLS) {
            large.add(Map.entry(design, seconds));
          } else if (!totals.planned() || seconds < totals.best().total()) {
            totals.offer(call, Priced.of(totals.pricing(design)));
          }
        }
      }
    }
    large.sort(Map.Entry.comparingByValue());
    for (Map.Entry<Design, Double> design : large) {
      // One that is sure to pass the limit is priced only to word the refusal.
      if (totals.planned()
          ? design.getValue() < totals.best().total()
          : design.getValue() < Limits.CPU_SECONDS || totals.best().overrun() > 1) {
        totals.offer(call, Priced.of(totals.pricing(design.getKey())));
      }
    }
  }
}
