package dev.tacit.sql.view;

import dev.tacit.protocol.table.Column;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view laid over some of a block's sources. It holds no secret, so no constant decides whether it
 * fits.
 */
public final class ViewMatch {
  /** Self-joins can lay one view over a block in many ways. */
  private static final int MAX_PLACEMENTS = 1000;

  /**
   * A view's number follows from that of a source which it replaces, so it is the same in every
   * split.
   */
  private static final int VIEW_NUMBERS = 1 << 20;

  private final View view;
  private final Block block;
  private final Set<Integer> replaced;
  private final int id;
  private final List<Expr> applied;
  // A column that the view's conditions make equal to another stands for both.
  private final Map<Expr, Expr> equal = new HashMap<>();
  private final Map<Expr, Column> columns = new HashMap<>();

  /** {@code sources} has the block's source for each of the view's. */
  private ViewMatch(View view, Block block, List<Integer> sources) {
    this.view = view;
    this.block = block;
    this.replaced = Set.copyOf(sources);
    this.id = VIEW_NUMBERS + sources.get(0);
    List<Integer> own = view.sources().stream().map(Block.Stored::id).toList();
    UnaryOperator<Expr> moved =
        value ->
            Canonical.of(
                Canonical.rename(
                    value, source -> source < 0 ? source : sources.get(own.indexOf(source))));
    applied = view.where().stream().map(moved).toList();
    for (Expr condition : applied) {
      if (condition.is(Builtin.EQUAL)
          && condition.args().stream().allMatch(Expr.ColumnRef.class::isInstance)
          && condition.args().get(0).type().equals(condition.args().get(1).type())) {
        Expr first = representative(condition.args().get(0));
        Expr second = representative(condition.args().get(1));
        if (!first.equals(second)) {
          equal.put(first, second);
        }
      }
    }
    view.columns().forEach((value, column) -> columns.putIfAbsent(key(moved.apply(value)), column));
  }

  /** The block on the view, if the view can stand for some of its sources. */
  public static Optional<Block> rewrite(View view, Block block) {
    List<Block.Stored> tables =
        block
            .from()
            .factors()
            .filter(Block.Stored.class::isInstance)
            .map(Block.Stored.class::cast)
            .toList();
    List<List<Integer>> placements = List.of(List.of());
    for (Block.Stored wanted : view.sources()) {
      placements =
          placements.stream()
              .flatMap(
                  taken ->
                      tables.stream()
                          .filter(
                              table ->
                                  table.table().equals(wanted.table())
                                      && !taken.contains(table.id()))
                          .map(
                              table ->
                                  Stream.concat(taken.stream(), Stream.of(table.id())).toList()))
              .limit(MAX_PLACEMENTS)
              .toList();
    }
    return placements.stream()
        .flatMap(sources -> new ViewMatch(view, block, sources).rewritten().stream())
        // A view that only copies columns saves nothing.
        .filter(
            rewritten ->
                view.rollup()
                    || view.sources().size() > 1
                    || rewritten.walk().count() < block.walk().count())
        .findFirst();
  }

  private Expr representative(Expr column) {
    Expr next = equal.get(column);
    return next == null ? column : representative(next);
  }

  private Expr key(Expr value) {
    return Canonical.of(
        value.replace(part -> part instanceof Expr.ColumnRef ? representative(part) : null));
  }

  /** The block on the view, if the view has every row and value that it needs. */
  private Optional<Block> rewritten() {
    if (!block.where().stream().map(Canonical::of).toList().containsAll(applied)) {
      return Optional.empty();
    }
    Block rest =
        block.withWhere(
            block.where().stream()
                .filter(condition -> !applied.contains(Canonical.of(condition)))
                .toList());
    if (view.rollup() && !rest.aggregates().stream().allMatch(this::rollsUp)) {
      return Optional.empty();
    }
    Block mapped = rest.withFrom(new Block.Unit(0)).map(value -> value.replace(this::onView));
    Block.Source from =
        block
            .from()
            .factors()
            .filter(
                factor ->
                    !(factor instanceof Block.Stored stored && replaced.contains(stored.id())))
            .reduce(new Block.Stored(id, view.table()), Block.Joined::cross);
    return Collections.disjoint(mapped.outerSources(), replaced)
        ? Optional.of(mapped.withFrom(from))
        : Optional.empty();
  }

  /**
   * An extreme of a key needs no column of its own, but a count or a sum of one does. One of a
   * constant would be wrong on a rollup without keys, which has a row even for no input.
   */
  private boolean rollsUp(Expr.Aggregation aggregate) {
    return (aggregate.kind().extreme() && !aggregate.args().get(0).constant())
        || (aggregate.kind().additive()
            && !aggregate.distinct()
            && columns.containsKey(key(aggregate)));
  }

  private @Nullable Expr onView(Expr value) {
    Column column = value.constant() || value.holdsSecret() ? null : columns.get(key(value));
    if (column == null) {
      return null;
    }
    Expr stored =
        new Expr.ColumnRef(
            id, column.name(), value.type(), column.nullable(), Typing.bigint(value));
    return value instanceof Expr.Aggregation aggregate
        ? new Expr.Aggregation(
            aggregate.kind().additive() ? AggregateKind.SUM : aggregate.kind(),
            List.of(stored),
            false,
            aggregate.type())
        : stored;
  }
}
