package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sorts fetched rows by some of a step's outputs, and computes the rest only for those it keeps.
 */
record RowOrdering(List<Expr> outputs) {
  List<Owner> sorted(List<Owner> rows, List<SortOrder.Key> keys) {
    List<List<@Nullable Object>> keyed = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      List<@Nullable Object> values = new ArrayList<>(Collections.nCopies(outputs.size(), null));
      for (SortOrder.Key key : keys) {
        values.set(key.column(), value(rows.get(i), key));
      }
      values.add(i);
      keyed.add(values);
    }
    return new SortOrder(keys, 0, null)
        .apply(keyed).stream()
            .map(values -> rows.get((Integer) Objects.requireNonNull(values.get(outputs.size()))))
            .toList();
  }

  /** All if there is no order. An output may fail on a row that only ties with the last. */
  List<List<@Nullable Object>> first(List<Owner> rows, @Nullable SortOrder top, long count) {
    return values(top == null ? rows : sorted(rows, top.keys()).stream().limit(count).toList());
  }

  List<List<@Nullable Object>> values(List<Owner> rows) {
    return rows.stream().map(row -> row.values(outputs)).toList();
  }

  @Nullable Object value(Owner row, SortOrder.Key key) {
    return row.evaluate(outputs.get(key.column()));
  }
}
