package dev.tacit.sql.algebra;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts rows, skips {@code offset} of them and keeps at most {@code limit}.
 *
 * @param window a secret that lists the true limit, and the offset if one is written. With it,
 *     {@code limit} is only a power of two that covers both, and the rows wait for {@link #exact}
 */
public record SortOrder(
    List<Key> keys, long offset, @Nullable Long limit, Expr.@Nullable Hidden window) {
  public static final SortOrder NONE = new SortOrder(List.of(), 0, null);

  public SortOrder(List<Key> keys, long offset, @Nullable Long limit) {
    this(keys, offset, limit, null);
  }

  /** With the numbers that the statement gave. */
  public SortOrder exact(IntFunction<Secret> secrets) {
    if (window == null) {
      return this;
    }
    List<Long> counts =
        secrets.apply(window.secret()).values().stream()
            .map(count -> ((BigDecimal) count).longValue())
            .toList();
    return new SortOrder(
        keys, hasOffset(secrets) ? counts.get(1) : 0, limit == null ? null : counts.get(0));
  }

  /** That follows from how the statement is written: a secret offset counts also where it is 0. */
  public boolean hasOffset(IntFunction<Secret> secrets) {
    return window == null ? offset > 0 : secrets.apply(window.secret()).values().size() > 1;
  }

  /** The same order from its first row, so with those that it skips. It must have a limit. */
  public SortOrder fromStart() {
    return new SortOrder(
        keys, 0, Math.min(Integer.MAX_VALUE, offset + requireNonNull(limit)), window);
  }

  /** A column to sort by. */
  public record Key(int column, boolean descending, boolean nullsFirst) {
    public Comparator<@Nullable Object> values() {
      Comparator<Object> ascending = Values::compare;
      Comparator<Object> directed = descending ? ascending.reversed() : ascending;
      return nullsFirst ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed);
    }

    String direction() {
      return (descending ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
  }

  /** The keys, and after them every other one of so many columns. */
  static List<Key> total(List<Key> keys, int columns) {
    return Stream.concat(
            keys.stream(),
            IntStream.range(0, columns)
                .filter(column -> keys.stream().noneMatch(key -> key.column == column))
                .mapToObj(column -> new Key(column, false, false)))
        .toList();
  }

  public static Comparator<List<@Nullable Object>> comparator(List<Key> keys) {
    Comparator<List<@Nullable Object>> order = Comparator.comparingInt(List::size);
    for (Key key : keys) {
      Comparator<@Nullable Object> values = key.values();
      order = order.thenComparing((a, b) -> values.compare(a.get(key.column), b.get(key.column)));
    }
    return order;
  }

  public List<List<@Nullable Object>> apply(List<List<@Nullable Object>> rows) {
    return rows.stream()
        .sorted(comparator(keys))
        .skip(offset)
        .limit(limit == null ? Long.MAX_VALUE : limit)
        .toList();
  }

  /** The clauses, to follow a SELECT. */
  public String sql() {
    return keys.stream()
            .map(key -> (key.column + 1) + key.direction())
            .collect(Collectors.joining(", ", keys.isEmpty() ? "" : " ORDER BY ", ""))
        + (limit == null ? "" : " LIMIT " + limit)
        + (offset == 0 ? "" : " OFFSET " + offset);
  }
}
