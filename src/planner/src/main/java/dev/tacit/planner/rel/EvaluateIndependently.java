package dev.tacit.planner.rel;

import dev.tacit.sql.optimizer.Rule;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Evaluates each condition on fresh values, so that the masks can meet in a tree: depth log n in
 * place of n. From NSHEDB, section 4.3.2.
 *
 * <pre>
 * before: Masks(((a * b) * c) * d)
 *           Rows
 * after:  Masks(a, b, c, d)
 *           Rows
 * </pre>
 */
public final class EvaluateIndependently extends Rule {
  public EvaluateIndependently() {
    super(
        pattern ->
            pattern
                .operand(Masks.class)
                .predicate(masks -> masks.chained && masks.depths().size() > 1)
                .anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    call.transformTo(call.<Masks>rel(0).independent());
  }
}
