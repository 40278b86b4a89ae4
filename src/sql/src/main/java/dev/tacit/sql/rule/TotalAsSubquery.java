package dev.tacit.sql.rule;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.TableKind;
import java.util.List;
import java.util.Set;

/**
 * A single row needs no join. Each of its values is a subquery, which the next step takes as a
 * secret.
 *
 * <pre>
 * before: Select(a, (SUM(y) AS s FROM b WHERE z = ?) WHERE x > s)
 * after:  Select(a WHERE x > (SELECT SUM(y) FROM b WHERE z = ?))
 * </pre>
 */
final class TotalAsSubquery extends SourceRule {
  @Override
  List<Block> open(Select select, Block.Source source, List<Block.Source> others) {
    if (!(source instanceof Block.Derived total && total.block().total())
        || select.kind != TableKind.PUBLIC
        || others.stream().noneMatch(Block.Source::readsRows)) {
      return List.of();
    }
    return List.of(
        substitute(
            select.block.withFrom(others.stream().reduce(Block.Joined::cross).orElseThrow()),
            Set.of(total.id()),
            column -> Expr.Subquery.scalar(new Block(total, List.of(), List.of(column), null))));
  }
}
