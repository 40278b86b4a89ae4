package dev.tacit.sdk.finish;

import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.Identity;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** STRING_AGG and MODE, of the tuples that {@link AggregateKind#STRING_AGG} describes. */
final class OrderedAggregates {
  private OrderedAggregates() {}

  static @Nullable Object reduce(Expr.Aggregation aggregate, List<Object> tuples) {
    int arity = aggregate.kind().arity();
    Set<List<?>> seen = new HashSet<>();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Object tuple : tuples) {
      List<@Nullable Object> row = new ArrayList<>((List<?>) tuple);
      if (row.get(0) != null
          && (!aggregate.distinct() || seen.add(Identity.ofAll(row.subList(0, arity))))) {
        rows.add(row);
      }
    }
    if (rows.isEmpty()) {
      return null;
    }
    List<@Nullable Object> any = rows.get(0);
    List<SortOrder.Key> keys = new ArrayList<>();
    for (int key = arity; key < any.size(); key += 3) {
      keys.add(
          new SortOrder.Key(
              key, Objects.equals(any.get(key + 1), true), Objects.equals(any.get(key + 2), true)));
    }
    Comparator<List<@Nullable Object>> order = SortOrder.comparator(keys);
    rows.sort(order);
    return aggregate.kind() == AggregateKind.MODE ? commonest(rows, order) : join(rows);
  }

  /** Of several, the first. */
  private static @Nullable Object commonest(
      List<List<@Nullable Object>> sorted, Comparator<List<@Nullable Object>> order) {
    int best = 0;
    int most = 0;
    for (int row = 0, first = 0; row < sorted.size(); row++) {
      first = order.compare(sorted.get(first), sorted.get(row)) == 0 ? first : row;
      if (row - first > most) {
        most = row - first;
        best = first;
      }
    }
    return sorted.get(best).get(0);
  }

  /** Each row has a text, and the separator that goes before it. */
  static @Nullable String join(List<List<@Nullable Object>> rows) {
    StringBuilder text = null;
    for (List<@Nullable Object> row : rows) {
      if (row.get(0) != null) {
        text = text == null ? new StringBuilder() : text.append(Objects.toString(row.get(1), ""));
        SqlLimit.JOINED_TEXT.require(text.append(row.get(0)).length());
      }
    }
    return text == null ? null : text.toString();
  }
}
