package dev.tacit.sql.algebra;

import dev.tacit.protocol.table.DataType;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A window function of the columns of a block, which it names by their index.
 *
 * @param limits for each end of the frame that has an offset: that offset or, in a RANGE, the sort
 *     key moved by it
 */
public record Window(
    WindowFunction function,
    List<Integer> args,
    List<Integer> partition,
    List<SortOrder.Key> order,
    Frame frame,
    List<Integer> limits,
    DataType type) {

  /** Whether a database computes it exactly and never fails. */
  boolean inDatabase() {
    return type.precision() <= DataType.MAX_PRECISION
        && limits.isEmpty()
        && frame.exclusion() == Frame.Exclusion.NO_OTHERS
        && switch (function) {
          case ROW_NUMBER, RANK, DENSE_RANK, COUNT, SUM, MIN, MAX -> true;
          case LAG, LEAD -> args.size() == 1;
          default -> false;
        };
  }

  /** Whether the order of rows that tie can change its value. */
  private boolean tellsTiesApart() {
    return function.readsFrame()
        ? frame.unit() == Frame.Unit.ROWS
        : function != WindowFunction.RANK && function != WindowFunction.DENSE_RANK;
  }

  /** Ties are broken by every column, so that each step of a query sees the same values. */
  String sql(List<String> columns) {
    List<SortOrder.Key> keys = tellsTiesApart() ? SortOrder.total(order, columns.size()) : order;
    StringJoiner clauses = new StringJoiner(" ", " OVER (", ")");
    if (!partition.isEmpty()) {
      clauses.add("PARTITION BY " + list(partition.stream().map(columns::get)));
    }
    if (!keys.isEmpty()) {
      clauses.add(
          "ORDER BY "
              + list(keys.stream().map(key -> columns.get(key.column()) + key.direction())));
    }
    if (function.readsFrame() && !frame.equals(Frame.DEFAULT)) {
      clauses.add(
          (frame.unit() + " BETWEEN " + frame.start() + " AND " + frame.end()).replace('_', ' '));
    }
    boolean star = function == WindowFunction.COUNT && args.isEmpty();
    return function + "(" + (star ? "*" : list(args.stream().map(columns::get))) + ")" + clauses;
  }

  private static String list(Stream<String> items) {
    return items.collect(Collectors.joining(", "));
  }
}
