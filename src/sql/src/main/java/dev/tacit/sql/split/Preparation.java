package dev.tacit.sql.split;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.TableKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Leaves in a block only the tables that one step can read together. Each other table becomes a
 * subquery of its own, with its conditions, and the client joins its result.
 */
final class Preparation {
  private final Splitter splitter;
  private final Storage storage;

  Preparation(Splitter splitter) {
    this.splitter = splitter;
    this.storage = splitter.storage;
  }

  Block of(Block given) {
    boolean encrypted = splitter.reach() == TableKind.ENCRYPTED;
    Block block =
        splitter.rules.useRollup(inParts(given)).isPresent()
            ? given
            : splitter.rules.useJoinViews(given);
    List<Block.Stored> tables =
        block
            .from()
            .factors()
            .filter(Block.Stored.class::isInstance)
            .map(Block.Stored.class::cast)
            .toList();
    List<Block.Stored> kept =
        tables.stream().filter(table -> (table.table().encryption() != null) == encrypted).toList();
    if (encrypted) {
      block = feedSubqueries(block);
      kept =
          block.groupBy() == null
              ? rowSource(block, kept)
              : kept.stream().filter(table -> !storage.lists(table)).toList();
    }
    for (Block.Stored table : tables) {
      block = kept.contains(table) ? block : apart(block, table);
    }
    return block;
  }

  /** With the counts and sums that a step will ask for, from which hidden factors are gone. */
  private static Block inParts(Block block) {
    SumParts parts = new SumParts((index, part) -> part);
    List<Expr.Aggregation> others = new ArrayList<>();
    for (Expr.Aggregation aggregate : block.aggregates()) {
      if (aggregate.kind().additive() && !aggregate.distinct()) {
        parts.rewrite(aggregate);
      } else {
        others.add(aggregate);
      }
    }
    others.addAll(parts.all());
    return block.groupBy() == null ? block : block.aggregate(block.groupBy(), others);
  }

  /** A scan takes a secret anywhere, so a subquery that is the same for every row becomes one. */
  private Block feedSubqueries(Block block) {
    UnaryOperator<Expr> feed =
        value ->
            value.replace(
                part ->
                    part instanceof Expr.Subquery && part.sources().isEmpty()
                        ? splitter.steps.hide(splitter.local(part))
                        : null);
    return block.groupBy() == null
        ? block.withWhere(block.where().stream().map(feed).toList())
        : block.withFrom(new Block.Unit(0)).map(feed).withFrom(block.from());
  }

  /**
   * A scan returns the rows of one table: one that has no condition, since the others can then
   * narrow it, or the largest.
   */
  private static List<Block.Stored> rowSource(Block block, List<Block.Stored> tables) {
    return tables.stream()
        .max(
            Comparator.<Block.Stored, Boolean>comparing(table -> own(block, table).isEmpty())
                .thenComparingLong(table -> table.table().rows()))
        .stream()
        .toList();
  }

  private static List<Expr> own(Block block, Block.Stored table) {
    return block.where().stream()
        .filter(condition -> condition.sources().equals(Set.of(table.id())))
        .toList();
  }

  private Block apart(Block block, Block.Stored table) {
    List<Expr> own = own(block, table);
    int id = splitter.steps.newSource();
    List<Expr> columns = new ArrayList<>();
    Function<Expr, @Nullable Expr> moved =
        part -> {
          if (!(part instanceof Expr.ColumnRef column) || column.source() != table.id()) {
            return null;
          }
          if (!columns.contains(column)) {
            columns.add(column);
          }
          return Expr.ColumnRef.to(id, columns.indexOf(column), column);
        };
    Block rest =
        block
            .withFrom(new Block.Unit(0))
            .withWhere(
                block.where().stream().filter(condition -> !own.contains(condition)).toList())
            .map(value -> value.replace(moved));
    // Unlike a derived table, a sorted one is never merged back into its block.
    Block.Source rows =
        new Block.Sorted(
            id,
            new Block(table, own, List.copyOf(columns), null),
            new SortOrder(List.of(), 0, null));
    return rest.withFrom(
        block
            .from()
            .factors()
            .map(factor -> factor.equals(table) ? rows : factor)
            .reduce(Block.Joined::cross)
            .orElseThrow());
  }
}
