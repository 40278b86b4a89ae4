package dev.tacit.sql.split;

import com.google.common.collect.Iterables;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.TableKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Leaves in a block only the tables that one step can read together. Each other table becomes a
 * subquery of its own, with its conditions, and the client joins its result.
 */
final class Preparation {
  private static final int SMALL_ROWS = 4096;

  private final Splitter splitter;
  private final Storage storage;

  Preparation(Splitter splitter) {
    this.splitter = splitter;
    this.storage = splitter.storage;
  }

  Block of(Block written) {
    Block given =
        splitter.reach() == TableKind.PUBLIC
            ? FailureChecks.withCountedSubqueries(written)
            : written;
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
      block = kept.contains(table) ? block : apart(block, List.of(table));
    }
    return encrypted ? block : withoutProducts(block);
  }

  /**
   * Tables that are joined only through rows on the client would be a product on the service. So
   * each such set goes apart if it is small or has a secret condition, but for the one that is
   * aggregated or largest.
   */
  private Block withoutProducts(Block block) {
    List<List<Block.Source>> sets = new ArrayList<>();
    block.from().factors().filter(TableKind.PUBLIC::has).forEach(one -> sets.add(List.of(one)));
    if (sets.size() == block.from().factors().count()) {
      return block;
    }
    Set<Integer> remote = ids(sets.stream().flatMap(List::stream).toList());
    for (Expr condition : block.where()) {
      Set<Integer> read = condition.sources();
      List<List<Block.Source>> joined =
          sets.stream().filter(set -> !Collections.disjoint(ids(set), read)).toList();
      if (remote.containsAll(read) && joined.size() > 1) {
        sets.removeAll(joined);
        sets.add(joined.stream().flatMap(List::stream).toList());
      }
    }
    Set<Integer> aggregated = new HashSet<>();
    block.aggregates().forEach(aggregate -> aggregated.addAll(aggregate.sources()));
    sets.sort(
        Comparator.<List<Block.Source>, Boolean>comparing(
                set -> !Collections.disjoint(ids(set), aggregated))
            .thenComparingLong(Preparation::rows)
            .reversed());
    Block rest = block;
    for (List<Block.Source> set : Iterables.skip(sets, 1)) {
      if (rows(set) <= SMALL_ROWS || own(rest, set).stream().anyMatch(Expr::holdsSecret)) {
        rest = apart(rest, set);
      }
    }
    return rest;
  }

  private static long rows(List<Block.Source> sources) {
    return sources.stream()
        .flatMap(source -> source.alone().tables())
        .mapToLong(TableInfo::rows)
        .sum();
  }

  private static Set<Integer> ids(List<? extends Block.Source> sources) {
    return sources.stream()
        .flatMap(Block.Source::parts)
        .map(Block.Leaf::id)
        .collect(Collectors.toSet());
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
            Comparator.<Block.Stored, Boolean>comparing(
                    table -> own(block, List.of(table)).isEmpty())
                .thenComparingLong(table -> table.table().rows()))
        .stream()
        .toList();
  }

  private static List<Expr> own(Block block, List<? extends Block.Source> tables) {
    Set<Integer> ids = ids(tables);
    return block.where().stream()
        .filter(condition -> !condition.sources().isEmpty() && ids.containsAll(condition.sources()))
        .toList();
  }

  private Block apart(Block block, List<? extends Block.Source> tables) {
    List<Expr> own = own(block, tables);
    Set<Integer> ids = ids(tables);
    int id = splitter.steps.newSource();
    List<Expr> columns = new ArrayList<>();
    Function<Expr, @Nullable Expr> moved =
        part -> {
          if (!(part instanceof Expr.ColumnRef column) || !ids.contains(column.source())) {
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
    // A lateral source reads the tables too.
    List<Block.Source> factors =
        block
            .from()
            .factors()
            .map(
                one ->
                    tables.contains(one)
                        ? one
                        : one.alone().map(value -> value.replace(moved)).from())
            .toList();
    // Unlike a derived table, a sorted one is never merged back into its block.
    Block.Source rows =
        new Block.Sorted(
            id,
            new Block(
                tables.stream()
                    .map(Block.Source.class::cast)
                    .reduce(Block.Joined::cross)
                    .orElseThrow(),
                own,
                List.copyOf(columns),
                null),
            SortOrder.NONE);
    return rest.withFrom(
        factors.stream()
            .filter(factor -> tables.indexOf(factor) <= 0)
            .map(factor -> tables.contains(factor) ? rows : factor)
            .reduce(Block.Joined::cross)
            .orElseThrow());
  }
}
