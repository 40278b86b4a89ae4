package dev.tacit.planner.split;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Order;
import dev.tacit.protocol.plan.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a block local whose rows are those of stored tables. */
final class Retrievals {
  private Retrievals() {}

  /** Whether the source's rows are stored ones, and not only the results of other blocks. */
  static boolean readsRows(Block.Source source) {
    return source
        .factors()
        .anyMatch(
            factor ->
                factor instanceof Block.Stored
                    || factor instanceof Block.Joined
                    || (!(factor instanceof Block.Sorted)
                        && ((Block.Leaf) factor)
                            .blocks().stream()
                                .anyMatch(
                                    block -> block.groupBy() == null && readsRows(block.from()))));
  }

  static Block rows(Splitter splitter, Block block, boolean answer, @Nullable Order top) {
    Cut cut = new Cut(splitter, block);
    Fetch fetch = new Fetch(splitter, cut);
    List<Expr> outputs = fetch.export(block.outputs());
    boolean capped = top != null && (answer || requireNonNull(top.limit()) <= Limits.ROWS);
    Order pushed =
        top == null || !capped || !cut.complete() ? null : push(top, outputs, fetch).orElse(null);
    if (answer || pushed != null || cut.remote.stream().anyMatch(splitter.storage::lists)) {
      return fetch.rows(new Step.Rows(false, pushed, answer), outputs);
    }
    // A subquery's rows have no cap, so they come as groups.
    return fetch.counted(true, count -> outputs);
  }

  /** SELECT DISTINCT, where the service can tell which rows are equal. */
  static Optional<Block> distinct(
      Splitter splitter, Block block, boolean answer, @Nullable Order top) {
    if (!answer
        || splitter.reach() == Reach.ENCRYPTED
        || !block.aggregates().isEmpty()
        || !readsRows(block.from())
        || block.tables().anyMatch(table -> table.policy().aggregatesOnly())
        || !block.from().factors().allMatch(splitter.reach()::has)
        || !block.outputs().stream()
            .allMatch(output -> output.constant() || splitter.reach().has(output))) {
      return Optional.empty();
    }
    Cut cut = new Cut(splitter, block);
    Fetch fetch = new Fetch(splitter, cut);
    List<Expr> outputs = fetch.export(block.outputs());
    Order pushed = top == null ? null : push(top, outputs, fetch).orElse(null);
    boolean plain =
        outputs.stream().allMatch(output -> output.constant() || output instanceof Expr.ColumnRef);
    return cut.complete() && plain && (top == null || pushed != null)
        ? Optional.of(fetch.rows(new Step.Rows(true, pushed, true), outputs))
        : Optional.empty();
  }

  /** The order in the step's own columns, if the service has every key of it. */
  private static Optional<Order> push(Order top, List<Expr> outputs, Fetch fetch) {
    List<Order.Key> keys = new ArrayList<>();
    for (Order.Key key : top.keys()) {
      Expr output = outputs.get(key.column());
      if (output instanceof Expr.ColumnRef column && fetch.owns(column)) {
        keys.add(new Order.Key(column.index(), key.descending(), key.nullsFirst()));
      } else if (!output.constant()) {
        return Optional.empty();
      }
    }
    return Optional.of(new Order(keys, 0, top.limit(), top.window()));
  }
}
