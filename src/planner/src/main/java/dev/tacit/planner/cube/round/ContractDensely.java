package dev.tacit.planner.cube.round;

import dev.tacit.planner.cube.dense.DenseSearch;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.sql.optimizer.Rule;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Takes the cube as a matrix, and multiplies it by a vector from the client on each side. Whatever
 * the conditions are, that is depth 1 or 2.
 *
 * <pre>
 * before: CubeTotals
 *           CellMasks(f(x), g(y))
 * after:  CubeRound(f' * Cube * g)
 * </pre>
 */
final class ContractDensely extends Rule {

  ContractDensely() {
    super(pattern -> pattern.operand(CubeTotals.class).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    CubeTotals totals = call.rel(0);
    for (Ring ring : totals.options.plainRings()) {
      // A contraction gains nothing from a ring larger than the first that fits it.
      if (totals.options.strategies().contains(Strategy.DENSE) && !totals.planned()) {
        new DenseSearch(totals.cube, ring, totals.options.tunings(), 0)
            .designs()
            .forEach(design -> totals.offer(call, Priced.of(totals.pricing(design))));
      }
    }
  }
}
