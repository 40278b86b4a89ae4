package dev.tacit.planner.view;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Builtin;
import dev.tacit.planner.algebra.Expr;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Spells alike the expressions that differ only in their subqueries' aliases and the order of an
 * equality.
 */
final class Canonical {
  private Canonical() {}

  static Expr of(Expr expression) {
    Expr numbered =
        expression.replace(
            part ->
                part instanceof Expr.Subquery subquery
                    ? number(subquery.map(Canonical::of))
                    : null);
    return numbered.replace(
        part ->
            part.is(Builtin.EQUAL)
                    && part.args().stream().allMatch(Expr.ColumnRef.class::isInstance)
                ? new Expr.Call(
                    Builtin.EQUAL,
                    part.args().stream().sorted(Comparator.comparing(Expr::toString)).toList(),
                    part.type())
                : null);
  }

  /** The sources inside count down from -1. One aggregate of a total stands without the others. */
  private static Expr number(Expr expression) {
    Expr.Subquery subquery = (Expr.Subquery) expression;
    Block block = subquery.block();
    if (block.from() instanceof Block.Derived derived
        && derived.block().total()
        && block.where().isEmpty()
        && block.outputs().get(0) instanceof Expr.ColumnRef column
        && column.source() == derived.id()) {
      block =
          derived
              .block()
              .aggregate(List.of(), List.of(derived.block().outputs().get(column.index())));
    }
    List<Integer> inner = block.leaves().map(Block.Leaf::id).distinct().toList();
    return subquery.on(rename(block, id -> inner.contains(id) ? ~inner.indexOf(id) : id));
  }

  static Expr rename(Expr expression, IntUnaryOperator ids) {
    if (expression instanceof Expr.ColumnRef column) {
      return new Expr.ColumnRef(
          ids.applyAsInt(column.source()),
          column.name(),
          column.type(),
          column.nullable(),
          column.bigint());
    }
    Expr mapped = expression.map(arg -> rename(arg, ids));
    return mapped instanceof Expr.Subquery subquery
        ? subquery.on(rename(subquery.block(), ids))
        : mapped;
  }

  private static Block rename(Block block, IntUnaryOperator ids) {
    Block own = block.withFrom(new Block.Unit(0)).map(expression -> rename(expression, ids));
    return own.withFrom(rename(block.from(), ids));
  }

  private static Block.Source rename(Block.Source source, IntUnaryOperator ids) {
    if (source instanceof Block.Joined join) {
      return new Block.Joined(
          join.kind(),
          rename(join.left(), ids),
          rename(join.right(), ids),
          join.on().stream().map(on -> rename(on, ids)).toList());
    }
    Block.Leaf leaf = (Block.Leaf) source;
    int id = ids.applyAsInt(leaf.id());
    List<Block> blocks = leaf.blocks().stream().map(block -> rename(block, ids)).toList();
    if (leaf instanceof Block.Stored stored) {
      return new Block.Stored(id, stored.table());
    } else if (leaf instanceof Block.Sorted sorted) {
      return new Block.Sorted(id, blocks.get(0), sorted.order());
    }
    return leaf instanceof Block.Unit ? new Block.Unit(id) : new Block.United(id, blocks);
  }
}
