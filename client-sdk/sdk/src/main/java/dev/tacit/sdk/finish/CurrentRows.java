package dev.tacit.sdk.finish;

import static java.util.Objects.requireNonNull;

import dev.tacit.sql.algebra.Expr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The row that each source stands at, by the source's number. */
final class CurrentRows {
  private final List<@Nullable List<@Nullable Object>> rows = new ArrayList<>();

  @Nullable Object value(Expr.ColumnRef column) {
    return requireNonNull(rows.get(column.source())).get(column.index());
  }

  /** Returns the row before. */
  @Nullable List<@Nullable Object> swap(int source, @Nullable List<@Nullable Object> row) {
    while (rows.size() <= source) {
      rows.add(null);
    }
    return rows.set(source, row);
  }
}
