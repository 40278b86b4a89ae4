package dev.tacit.sql.rule;

import dev.tacit.sql.algebra.Conjuncts;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.optimizer.Rule;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Takes out of an OR what each of its branches has, so that a join which is repeated there is a
 * join. It works on typed blocks, where it sees through a derived table's columns and drops no
 * branch unchecked.
 *
 * <pre>
 * before: Select(WHERE (a = b AND x) OR (a = b AND y))
 * after:  Select(WHERE a = b AND (x OR y))
 * </pre>
 */
final class FactorDisjunction extends Rule {
  FactorDisjunction() {
    super(pattern -> pattern.operand(Select.class).noInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Select select = call.rel(0);
    List<Expr> factors = select.block.where().stream().flatMap(Conjuncts::factors).toList();
    if (!factors.equals(select.block.where())) {
      call.transformTo(select.with(List.of(select.block.withWhere(factors))));
    }
  }
}
