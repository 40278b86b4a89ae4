package dev.tacit.planner.algebra;

import dev.tacit.protocol.table.Values;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sorts rows, skips {@code offset} of them and keeps at most {@code limit}. */
public record Order(List<Key> keys, long offset, @Nullable Long limit) {
  /** A column to sort by. */
  public record Key(int column, boolean descending, boolean nullsFirst) {
    public Comparator<@Nullable Object> values() {
      Comparator<Object> ascending = Values::compare;
      Comparator<Object> directed = descending ? ascending.reversed() : ascending;
      return nullsFirst ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed);
    }
  }

  public List<List<@Nullable Object>> apply(List<List<@Nullable Object>> rows) {
    Comparator<List<@Nullable Object>> order = Comparator.comparingInt(List::size);
    for (Key key : keys) {
      Comparator<@Nullable Object> values = key.values();
      order = order.thenComparing((a, b) -> values.compare(a.get(key.column), b.get(key.column)));
    }
    return rows.stream()
        .sorted(order)
        .skip(offset)
        .limit(limit == null ? Long.MAX_VALUE : limit)
        .toList();
  }

  /** The clauses, to follow a SELECT. */
  public String sql() {
    return keys.stream()
            .map(
                key ->
                    (key.column + 1)
                        + (key.descending ? " DESC" : "")
                        + (key.nullsFirst ? " NULLS FIRST" : " NULLS LAST"))
            .collect(Collectors.joining(", ", keys.isEmpty() ? "" : " ORDER BY ", ""))
        + (limit == null ? "" : " LIMIT " + limit)
        + (offset == 0 ? "" : " OFFSET " + offset);
  }
}
