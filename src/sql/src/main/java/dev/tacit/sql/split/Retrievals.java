package dev.tacit.sql.split;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Limits;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.TableKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a block local whose rows are those of stored tables. */
final class Retrievals {
  private Retrievals() {}

  static Block rows(Splitter splitter, Block block, boolean answer, @Nullable SortOrder top) {
    Pushdown cut = new Pushdown(splitter, block);
    StepBuilder fetch = new StepBuilder(splitter, cut, false);
    List<Expr> outputs = fetch.export(block.outputs());
    boolean capped = top != null && (answer || requireNonNull(top.limit()) <= Limits.ROWS);
    SortOrder pushed =
        top == null || !capped || !cut.complete() ? null : push(top, outputs, fetch).orElse(null);
    if (answer || pushed != null || cut.remote.stream().anyMatch(splitter.storage::lists)) {
      return fetch.rows(new Step.Rows(false, pushed, answer), outputs);
    }
    // A subquery's rows have no cap, so they come as groups.
    StepBuilder groups = new StepBuilder(splitter, cut, true);
    List<Expr> keys = groups.export(block.outputs());
    return groups.counted(true, count -> keys);
  }

  /**
   * The sorted rows of one encrypted table, from a step that leaves out those before the OFFSET.
   */
  static Optional<Block.Source> pastOffset(
      Splitter splitter, Block.Sorted sorted, long limit, boolean answer) {
    Block block = sorted.block();
    SortOrder order = sorted.order();
    return splitter.reaching(
        block,
        () -> {
          Pushdown cut = new Pushdown(splitter, block);
          StepBuilder fetch = new StepBuilder(splitter, cut, false);
          List<Expr> outputs = fetch.export(block.outputs());
          return push(order, outputs, fetch)
              .filter(pushed -> cut.complete())
              .map(pushed -> new SortOrder(pushed.keys(), order.offset(), limit, order.window()))
              .map(
                  top ->
                      fetch.rows(
                          new Step.Rows(false, top, answer, 0, Step.Rows.Span.PAST_OFFSET),
                          outputs))
              .map(
                  rows ->
                      new Block.Sorted(sorted.id(), rows, new SortOrder(order.keys(), 0, limit)));
        });
  }

  /** SELECT DISTINCT, where the service can tell which rows are equal. */
  static Optional<Block> distinct(
      Splitter splitter, Block block, boolean answer, @Nullable SortOrder top) {
    if (!answer
        || splitter.reach() == TableKind.ENCRYPTED
        || !block.aggregates().isEmpty()
        || !block.from().readsRows()
        || block.tables().anyMatch(table -> table.policy().aggregatesOnly())
        || !block.from().factors().allMatch(splitter.reach()::has)
        || !block.outputs().stream()
            .allMatch(output -> output.constant() || splitter.reach().has(output))) {
      return Optional.empty();
    }
    Pushdown cut = new Pushdown(splitter, block);
    StepBuilder fetch = new StepBuilder(splitter, cut, false);
    List<Expr> outputs = fetch.export(block.outputs());
    SortOrder pushed = top == null ? null : push(top, outputs, fetch).orElse(null);
    boolean plain =
        outputs.stream().allMatch(output -> output.constant() || output instanceof Expr.ColumnRef);
    return cut.complete() && plain && (top == null || pushed != null)
        ? Optional.of(fetch.rows(new Step.Rows(true, pushed, true), outputs))
        : Optional.empty();
  }

  /** The order in the step's own columns, if the service has every key of it. */
  private static Optional<SortOrder> push(SortOrder top, List<Expr> outputs, StepBuilder fetch) {
    List<SortOrder.Key> keys = new ArrayList<>();
    for (SortOrder.Key key : top.keys()) {
      Expr output = outputs.get(key.column());
      if (output instanceof Expr.ColumnRef column && fetch.owns(column)) {
        keys.add(new SortOrder.Key(column.index(), key.descending(), key.nullsFirst()));
      } else if (!output.constant()) {
        return Optional.empty();
      }
    }
    return Optional.of(new SortOrder(keys, 0, top.limit(), top.window()));
  }
}
