package dev.tacit.planner.scan.rule;

import dev.tacit.sql.optimizer.Rule;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Lets each mask enter on either side of a result's last product, or among the keys' digits,
 * wherever there is depth to spare. From NSHEDB, section 4.3.2.
 *
 * <pre>
 * before: Totals(x)
 *           RowMasks(a, b)
 *             Keys(k)
 * after:  Scans((a * k) * (b * x)), Scans(k * (a * b * x)) and others
 * </pre>
 */
final class InjectMaskLate extends Rule {
  InjectMaskLate() {
    super(pattern -> pattern.operand(Totals.class).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    call.<Totals>rel(0).offer(call, /* late= */ true);
  }
}
