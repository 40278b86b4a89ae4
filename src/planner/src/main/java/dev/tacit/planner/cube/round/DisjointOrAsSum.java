package dev.tacit.planner.cube.round;

import dev.tacit.planner.cube.Condition;
import dev.tacit.sql.optimizer.Rule;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Adds up the branches of an OR of which no two hold together, such as the leaves of a decision
 * tree. That takes no product, where a OR b is otherwise a + b - a * b.
 *
 * <pre>
 * before: CellMasks(a OR b OR c), disjoint
 * after:  CellMasks(a + b + c)
 * </pre>
 */
final class DisjointOrAsSum extends Rule {
  DisjointOrAsSum() {
    super(pattern -> pattern.operand(CellMasks.class).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    CellMasks masks = call.rel(0);
    masks.replace(call, summed(masks.conjuncts));
  }

  private static Condition summed(Condition condition) {
    Condition mapped = condition.map(DisjointOrAsSum::summed);
    return mapped instanceof Condition.Or or && or.disjoint()
        ? new Condition.Sum(or.parts())
        : mapped;
  }
}
