package dev.tacit.sql.view;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Spells alike the expressions that differ only in their subqueries' aliases and the order of an
 * equality.
 */
public final class Canonical {
  /** Past the number of any source of a statement. */
  private static final int FIRST_SOURCE = 1 << 24;

  private Canonical() {}

  /** A FROM clause, whatever its aliases and the order of its tables. */
  public static final class From {
    public final List<Block.Source> factors;
    private final IntUnaryOperator ids;

    public From(Block.Source written) {
      List<Block.Source> sorted =
          written
              .factors()
              .sorted(
                  Comparator.comparing(
                      (Block.Source factor) ->
                          factor instanceof Block.Stored stored ? stored.table().name() : ""))
              .toList();
      List<Integer> sources =
          sorted.stream()
              .flatMap(factor -> factor.alone().leaves())
              .map(Block.Leaf::id)
              .distinct()
              .toList();
      this.ids = id -> sources.contains(id) ? FIRST_SOURCE + sources.indexOf(id) : id;
      this.factors = sorted.stream().map(factor -> factor.accept(new Renaming(ids))).toList();
    }

    /** An expression on its sources, spelled only to be compared. */
    public Expr spell(Expr expression) {
      return of(rename(expression, ids));
    }
  }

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
    return own.withFrom(block.from().accept(new Renaming(ids)));
  }

  private record Renaming(IntUnaryOperator ids) implements Block.Visitor<Block.Source> {
    @Override
    public Block.Source stored(Block.Stored stored) {
      return new Block.Stored(id(stored), stored.table());
    }

    @Override
    public Block.Source unit(Block.Unit unit) {
      return new Block.Unit(id(unit));
    }

    @Override
    public Block.Source fetched(Block.Fetched fetched) {
      return new Block.Fetched(id(fetched), fetched.step(), fetched.repeated());
    }

    @Override
    public Block.Source derived(Block.Derived derived) {
      return new Block.Derived(id(derived), rename(derived.block(), ids));
    }

    @Override
    public Block.Source united(Block.United united) {
      return new Block.United(
          id(united), united.blocks().stream().map(block -> rename(block, ids)).toList());
    }

    @Override
    public Block.Source sorted(Block.Sorted sorted) {
      return new Block.Sorted(id(sorted), rename(sorted.block(), ids), sorted.order());
    }

    @Override
    public Block.Source windowed(Block.Windowed windowed) {
      return new Block.Windowed(id(windowed), windowed.windows(), rename(windowed.block(), ids));
    }

    @Override
    public Block.Source series(Block.Series series) {
      return new Block.Series(id(series), rename(series.block(), ids), series.next());
    }

    @Override
    public Block.Source recursive(Block.Recursive recursive) {
      return new Block.Recursive(
          id(recursive),
          rename(recursive.seed(), ids),
          rename(recursive.step(), ids),
          recursive.distinct());
    }

    @Override
    public Block.Source previous(Block.Previous previous) {
      return new Block.Previous(id(previous), ids.applyAsInt(previous.recursion()));
    }

    @Override
    public Block.Source joined(Block.Joined join) {
      return new Block.Joined(
          join.kind(),
          join.left().accept(this),
          join.right().accept(this),
          join.on().stream().map(on -> rename(on, ids)).toList());
    }

    private int id(Block.Leaf leaf) {
      return ids.applyAsInt(leaf.id());
    }
  }
}
