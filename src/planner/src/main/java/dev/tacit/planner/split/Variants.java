package dev.tacit.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Builtin;
import dev.tacit.planner.algebra.Exact;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.HiddenTypes;
import dev.tacit.planner.algebra.Typing;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.TableInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a block as several whose rows add up to its own, and in which no secret sits below a
 * UNION ALL or an outer join. What the service cannot compute is then joined by inner joins alone.
 */
final class Variants {
  private final Reach reach;
  private final List<Block> found = new ArrayList<>();

  private Variants(Reach reach) {
    this.reach = reach;
  }

  static List<Block> of(Block block, Reach reach) {
    Variants variants = new Variants(reach);
    variants.add(block);
    return variants.found;
  }

  private void add(Block block) {
    List<Block.Source> factors = block.from().factors().toList();
    for (int i = 0; i < factors.size(); i++) {
      List<Block.Source> others = new ArrayList<>(factors);
      Block.Source factor = others.remove(i);
      List<Block> opened = reach.has(factor) ? List.of() : open(block, factor, others);
      if (!opened.isEmpty()) {
        opened.forEach(this::add);
        return;
      }
    }
    found.add(block);
    if (found.size() > Limits.STEPS) {
      throw Steps.tooMany();
    }
  }

  /** Empty if the factor stays as it is, for the client to join. */
  private List<Block> open(Block block, Block.Source factor, List<Block.Source> others) {
    if (factor instanceof Block.Joined join) {
      Block matched =
          unpadded(
              with(block, others, Block.Joined.cross(join.left(), join.right())).and(join.on()),
              join);
      Block leftAlone = unmatched(block, others, join.left(), join.right(), join.on());
      return join.kind() == Block.Joined.Kind.LEFT
          ? List.of(matched, leftAlone)
          : List.of(
              matched, leftAlone, unmatched(block, others, join.right(), join.left(), join.on()));
    }
    if (factor instanceof Block.Derived derived && derived.block().groupBy() != null) {
      // A single row needs no join: each of its values is a subquery, which can feed the service.
      return reach == Reach.PUBLIC
              && derived.block().total()
              && others.stream().anyMatch(Retrievals::readsRows)
          ? List.of(
              substitute(
                  block.withFrom(others.stream().reduce(Block.Joined::cross).orElseThrow()),
                  Set.of(derived.id()),
                  column ->
                      Expr.Subquery.scalar(new Block(derived, List.of(), List.of(column), null))))
          : List.of();
    }
    return factor instanceof Block.Sorted || !Retrievals.readsRows(factor)
        ? List.of()
        : ((Block.Leaf) factor)
            .blocks().stream()
                .map(
                    branch ->
                        with(
                                substitute(
                                    keepDivisionsOpen(block, (Block.Leaf) factor),
                                    Set.of(((Block.Leaf) factor).id()),
                                    column -> branch.outputs().get(column.index())),
                                others,
                                branch.from())
                            .and(branch.where()))
                .toList();
  }

  /**
   * A hidden constant in one branch of a union decides whether its column divides as an integer in
   * all of them, so those divisions keep a secret.
   */
  private static Block keepDivisionsOpen(Block block, Block.Leaf leaf) {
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
    return leaf instanceof Block.United
        ? block.map(
            value -> value.replace(part -> part.is(Builtin.DIVIDE) ? part.replace(open) : null))
        : block;
  }

  /** Once the join is an inner one, the columns of its tables are no more nullable than stored. */
  private static Block unpadded(Block block, Block.Joined join) {
    Map<Integer, TableInfo> tables = new HashMap<>();
    Stream.of(join.left(), join.right())
        .flatMap(Block.Source::factors)
        .filter(Block.Stored.class::isInstance)
        .map(Block.Stored.class::cast)
        .forEach(stored -> tables.put(stored.id(), stored.table()));
    return substitute(
        block,
        tables.keySet(),
        column ->
            new Expr.ColumnRef(
                column.source(),
                column.name(),
                column.type(),
                requireNonNull(tables.get(column.source())).columns().stream()
                    .anyMatch(stored -> stored.name().equals(column.name()) && stored.nullable()),
                column.bigint()));
  }

  /** The rows of {@code kept} that an outer join pads with NULLs. */
  private static Block unmatched(
      Block block,
      List<Block.Source> others,
      Block.Source kept,
      Block.Source optional,
      List<Expr> on) {
    Set<Integer> absent = optional.parts().map(Block.Leaf::id).collect(Collectors.toSet());
    Block padded =
        substitute(
            with(block, others, kept), absent, column -> new Expr.Literal(null, column.type()));
    // Where padded rows can only make a group exist, it does no harm to pad the matched ones too.
    boolean harmless =
        block.groupBy() != null
            && Stream.concat(block.groupBy().stream(), block.where().stream())
                .allMatch(expression -> Collections.disjoint(expression.sources(), absent))
            && padded.aggregates().stream()
                .allMatch(a -> !a.args().isEmpty() && Exact.vanishes(a.args().get(0)));
    return harmless
        ? padded
        : padded.and(List.of(Typing.not(Expr.Subquery.exists(flat(optional, on)))));
  }

  /** The optional side without the derived table that kept its conditions below the join. */
  private static Block flat(Block.Source optional, List<Expr> on) {
    Block rows = new Block(optional, on, List.of(), null);
    return optional instanceof Block.Derived derived && derived.block().groupBy() == null
        ? substitute(
                rows, Set.of(derived.id()), column -> derived.block().outputs().get(column.index()))
            .withFrom(derived.block().from())
            .and(derived.block().where())
        : rows;
  }

  private static Block with(Block block, List<Block.Source> others, Block.Source source) {
    return block.withFrom(others.stream().reduce(source, Block.Joined::cross));
  }

  private static Block substitute(
      Block block, Set<Integer> sources, Function<Expr.ColumnRef, Expr> value) {
    return block.map(
        expression ->
            expression.replace(
                part ->
                    part instanceof Expr.ColumnRef column && sources.contains(column.source())
                        ? value.apply(column)
                        : null));
  }
}
