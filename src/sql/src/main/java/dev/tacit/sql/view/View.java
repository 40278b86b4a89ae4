package dev.tacit.sql.view;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A materialized view in a form that queries can be matched with: inner joins of stored tables, and
 * perhaps one aggregation.
 *
 * @param columns the view's column for each value that it stores
 * @param rollup whether it aggregates
 */
public record View(
    TableInfo table,
    List<Block.Stored> sources,
    List<Expr> where,
    Map<Expr, Column> columns,
    boolean rollup) {

  /** Empty if the definition has another form. Such a view can still be queried by its name. */
  public static Optional<View> of(TableInfo table, Block definition) {
    boolean rollup =
        definition.from() instanceof Block.Derived derived
            && derived.block().groupBy() != null
            && definition.where().isEmpty();
    Block block = rollup ? ((Block.Derived) definition.from()).block() : definition;
    if (!block.from().factors().allMatch(Block.Stored.class::isInstance)) {
      return Optional.empty();
    }
    Map<Expr, Column> columns = new LinkedHashMap<>();
    for (int i = 0; i < definition.outputs().size(); i++) {
      Expr output = definition.outputs().get(i);
      if (!rollup || output instanceof Expr.ColumnRef) {
        columns.putIfAbsent(
            Canonical.of(rollup ? block.outputs().get(((Expr.ColumnRef) output).index()) : output),
            table.columns().get(i));
      }
    }
    return Optional.of(
        new View(
            table,
            block.from().factors().map(Block.Stored.class::cast).toList(),
            block.where().stream().map(Canonical::of).toList(),
            columns,
            rollup));
  }

  /** Whether a column can hold the value exactly, which it cannot for a quotient or a root. */
  public static boolean storable(Expr value) {
    return value.type().scale() <= DataType.MAX_PRECISION || value.type().floating();
  }
}
