package dev.tacit.sql.rule;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.optimizer.Rule;
import dev.tacit.sql.view.View;
import dev.tacit.sql.view.ViewMatch;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Reads a materialized view in place of the joins and computed values that it stores.
 *
 * <pre>
 * before: Select(SUM(a.x * b.y) FROM a, b WHERE a.k = b.k AND b.z = ?)
 * after:  Select(SUM(v.xy) FROM v WHERE v.z = ?)
 * </pre>
 */
final class UseJoinView extends Rule {
  private final List<View> views;

  /** The first of the views that fits is taken. */
  UseJoinView(List<View> views) {
    super(pattern -> pattern.operand(Select.class).noInputs());
    this.views = views;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Select select = call.rel(0);
    Block block = select.block;
    views.stream()
        .filter(view -> !view.rollup())
        .flatMap(view -> ViewMatch.rewrite(view, block).stream())
        .findFirst()
        .ifPresent(rewritten -> call.transformTo(select.with(List.of(rewritten))));
  }
}
