package dev.tacit.sql.rule;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.HiddenTypes;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives each branch of a UNION ALL the work above it, so that each can be a step.
 *
 * <pre>
 * before: Select(SUM(x) FROM (a WHERE c UNION ALL b))
 * after:  Union
 *           Select(SUM(x) FROM a WHERE c)
 *           Select(SUM(x) FROM b)
 * </pre>
 */
final class ExpandUnion extends SourceRule {
  @Override
  List<Block> open(Select select, Block.Source source, List<Block.Source> others) {
    if (!(source instanceof Block.United union) || !union.readsRows()) {
      return List.of();
    }
    Block block = keepDivisionsOpen(with(select.block, others, union), union);
    List<Block.Source> opened = block.from().factors().skip(1).toList();
    return union.blocks().stream().map(branch -> inline(block, opened, union, branch)).toList();
  }

  /**
   * A hidden constant in one branch of a union decides whether its column divides as an integer in
   * all of them, so those divisions keep a secret.
   */
  private static Block keepDivisionsOpen(Block block, Block.United leaf) {
    Function<Expr, @Nullable Expr> open =
        part ->
            part instanceof Expr.ColumnRef column && column.source() == leaf.id()
                ? HiddenTypes.decidingSecret(
                        leaf.blocks().stream()
                            .map(one -> one.outputs().get(column.index()))
                            .toList())
                    .map(secret -> HiddenTypes.opened(column, column.type(), secret))
                    .orElse(column)
                : null;
    return block.map(
        value -> value.replace(part -> part.is(Builtin.DIVIDE) ? part.replace(open) : null));
  }
}
