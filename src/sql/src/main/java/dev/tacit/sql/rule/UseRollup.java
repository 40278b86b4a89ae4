package dev.tacit.sql.rule;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.optimizer.Rule;
import dev.tacit.sql.view.View;
import dev.tacit.sql.view.ViewMatch;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Aggregates the groups of a materialized view in place of the rows that they came from.
 *
 * <pre>
 * before: Select(k, SUM(x), COUNT(*) FROM a WHERE z = ? GROUP BY k)
 * after:  Select(k, SUM(v.total), SUM(v.n) FROM v WHERE z = ? GROUP BY k)
 * </pre>
 */
final class UseRollup extends Rule {
  private final List<View> views;

  /** The first of the views that fits is taken. */
  UseRollup(List<View> views) {
    super(pattern -> pattern.operand(Select.class).noInputs());
    this.views = views;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Select select = call.rel(0);
    Block block = select.block;
    views.stream()
        .filter(
            view ->
                view.rollup()
                    && block.groupBy() != null
                    && view.sources().size() == block.from().factors().count())
        .flatMap(view -> ViewMatch.rewrite(view, block).stream())
        .findFirst()
        .ifPresent(rewritten -> call.transformTo(select.with(List.of(rewritten))));
  }
}
