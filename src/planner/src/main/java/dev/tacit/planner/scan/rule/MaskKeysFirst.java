package dev.tacit.planner.scan.rule;

import dev.tacit.sql.optimizer.Rule;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Lays out totals in the plain way: the masks become one, which multiplies the keys.
 *
 * <pre>
 * before: Totals(x)
 *           RowMasks(a, b)
 *             Keys(k)
 * after:  Scans(((a * b) * k) * x)
 * </pre>
 */
final class MaskKeysFirst extends Rule {
  MaskKeysFirst() {
    super(pattern -> pattern.operand(Totals.class).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    call.<Totals>rel(0).offer(call, /* late= */ false);
  }
}
