package dev.tacit.planner.scan.rule;

import dev.tacit.sql.optimizer.Rule;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Keeps a filter as a mask of its own, so that the digits of the join and group keys stay fresh.
 * From NSHEDB, section 4.3.2.
 *
 * <pre>
 * before: Keys
 *           RowMasks
 *             Rows
 * after:  RowMasks
 *           Keys
 *             Rows
 * </pre>
 */
final class IsolateMask extends Rule {
  IsolateMask() {
    super(
        keys ->
            keys.operand(Keys.class).oneInput(masks -> masks.operand(RowMasks.class).anyInputs()));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Keys keys = call.rel(0);
    RowMasks masks = call.rel(1);
    call.transformTo(masks.over(new Keys(masks.getInput(0), keys.axes)));
  }
}
