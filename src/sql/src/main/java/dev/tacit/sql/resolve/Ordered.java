package dev.tacit.sql.resolve;

import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Rows, and the order that a subquery gave them. A sort with no limit stays pending, so that
 * conditions can pass below it, and it is dropped where nothing reads the order.
 *
 * @param pending whether the rows are not yet in that order
 */
record Ordered(Block rows, List<Key> keys, boolean pending) {
  record Key(Expr value, boolean descending, boolean nullsFirst) {}

  Ordered(Block rows) {
    this(rows, List.of(), false);
  }

  Ordered with(Block other) {
    return new Ordered(other, keys, pending);
  }

  /** The rows in their order. */
  Block settled(Context context) {
    return pending && !keys.isEmpty() ? sorted(SortOrder.NONE, context).rows : rows;
  }

  /** The rows in their order, cut as {@code limits} says. */
  Ordered sorted(SortOrder limits, Context context) {
    List<Expr> columns = new ArrayList<>(rows.outputs());
    List<SortOrder.Key> order = new ArrayList<>();
    for (Key key : keys) {
      Expr value = context.sortKey(key.value);
      if (!columns.contains(value)) {
        columns.add(value);
      }
      order.add(new SortOrder.Key(columns.indexOf(value), key.descending, key.nullsFirst));
    }
    Block sorted =
        Block.over(
            new Block.Sorted(
                context.newSource(),
                rows.select(List.copyOf(columns)),
                new SortOrder(order, limits.offset(), limits.limit(), limits.window())),
            columns);
    return new Ordered(
        sorted.select(sorted.outputs().subList(0, rows.outputs().size())),
        order.stream()
            .map(
                key ->
                    new Key(sorted.outputs().get(key.column()), key.descending(), key.nullsFirst()))
            .toList(),
        false);
  }
}
