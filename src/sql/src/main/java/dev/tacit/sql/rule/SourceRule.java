package dev.tacit.sql.rule;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.optimizer.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptRuleCall;

/** A rule that opens one source of a block, if no step could read that source as it is. */
abstract class SourceRule extends Rule {
  SourceRule() {
    super(pattern -> pattern.operand(Select.class).noInputs());
  }

  /**
   * Blocks whose rows add up to those of the given one; none if the rule is not for this source.
   *
   * @param others the sources that it is joined to
   */
  abstract List<Block> open(Select select, Block.Source source, List<Block.Source> others);

  @Override
  public final void onMatch(RelOptRuleCall call) {
    Select select = call.rel(0);
    List<Block.Source> factors = select.block.from().factors().toList();
    for (int i = 0; i < factors.size(); i++) {
      List<Block.Source> others = new ArrayList<>(factors);
      Block.Source source = others.remove(i);
      List<Block> opened =
          source instanceof Block.Stored || select.kind.has(source)
              ? List.of()
              : open(select, source, others);
      if (!opened.isEmpty()) {
        call.transformTo(select.with(opened));
        return;
      }
    }
  }

  /**
   * The block with the sources and conditions of {@code rows} in place of the leaf that has them.
   */
  static Block inline(Block block, List<Block.Source> others, Block.Leaf leaf, Block rows) {
    // A lateral source among the others reads the leaf too.
    return substitute(
            with(block, others, rows.from()),
            Set.of(leaf.id()),
            column -> rows.outputs().get(column.index()))
        .and(rows.where());
  }

  static Block with(Block block, List<Block.Source> others, Block.Source source) {
    return block.withFrom(others.stream().reduce(source, Block.Joined::cross));
  }

  static Block substitute(Block block, Set<Integer> sources, Function<Expr.ColumnRef, Expr> value) {
    return block.map(
        expression ->
            expression.replace(
                part ->
                    part instanceof Expr.ColumnRef column && sources.contains(column.source())
                        ? value.apply(column)
                        : null));
  }
}
