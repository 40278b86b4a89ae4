package dev.tacit.sdk.scan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.tacit.planner.scan.owner.CodeRange;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.plan.Lookup;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.IndexKeys;
import dev.tacit.sdk.vault.OpenTable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes an index's entries those of the table with its log: it drops the deleted rows, and places
 * the new ones among the rest.
 */
final class IndexedLog {
  private static final long NANOS_PER_REMOVED = 1000;
  private static final long NANOS_PER_ADDED = 50;

  private final OpenTable table;
  private final Lookup plan;
  private final IndexKeys keys;
  private final List<CodeRange> ranges;
  private final int column;
  private final Comparator<IndexCursor.Entry> order;

  /**
   * The log's matches by rising value. The entry of each has its index here past the stored rows.
   */
  private List<NumberedRow> rows = List.of();

  private final List<IndexCursor.Entry> added = new ArrayList<>();

  IndexedLog(OpenTable table, Lookup plan, IndexKeys keys, List<CodeRange> ranges) {
    this.table = table;
    this.plan = plan;
    this.keys = keys;
    this.ranges = ranges;
    this.column = table.shape.indexOf(plan.search().column.name());
    BigInteger missing = keys.ofNull();
    Comparator<IndexCursor.Entry> rising =
        Comparator.comparing(IndexCursor.Entry::key).thenComparingLong(IndexCursor.Entry::row);
    this.order =
        Comparator.<IndexCursor.Entry, Boolean>comparing(
                entry -> entry.key().equals(missing) != plan.order().nullsFirst())
            .thenComparing(plan.order().descending() ? rising.reversed() : rising);
  }

  void allow(Pacer pacer) {
    pacer.allow(table.logSize().removed(), NANOS_PER_REMOVED);
    pacer.allow(table.logSize().added(), NANOS_PER_ADDED);
  }

  boolean add(List<NumberedRow> matches) {
    rows =
        matches.stream()
            .sorted(Comparator.comparing(row -> row.values().get(column), Values.NULLS_LAST))
            .toList();
    rows.forEach(
        row ->
            added.add(
                new IndexCursor.Entry(
                    0, keys.floor(row.values().get(column)), table.shape.rows() + added.size())));
    added.sort(order);
    return true;
  }

  boolean isStored(IndexCursor.Entry entry) {
    return entry.row() < table.shape.rows();
  }

  /**
   * Where in the index to begin, for the rows from an offset on. Every new row may come before
   * them.
   */
  long start(long offset) {
    return Math.max(0, offset - table.logSize().added());
  }

  /** How many of its entries from there on are sure to hold so many of those rows. */
  long reach(long offset, long wanted) {
    return offset - start(offset) + wanted + table.logSize().removed();
  }

  /**
   * The rows from an offset on.
   *
   * @param window the index's entries from {@link #start}, as far as {@link #reach} or its end
   */
  List<IndexCursor.Entry> merge(List<IndexCursor.Entry> window, long offset, long wanted) {
    long start = start(offset);
    if (start > 0 && window.isEmpty()) {
      return List.of();
    }
    Predicate<IndexCursor.Entry> earlier =
        entry -> start > 0 && order.compare(entry, window.get(0)) < 0;
    long before =
        start == 0
            ? 0
            : start + added.stream().filter(earlier).count() - removed().filter(earlier).count();
    Map<Long, ?> gone = table.corrections().removed();
    Iterable<IndexCursor.Entry> merged =
        Iterables.mergeSorted(
            List.of(
                Iterables.filter(window, entry -> !gone.containsKey(entry.row())),
                Iterables.filter(added, entry -> !earlier.test(entry))),
            order);
    return Streams.stream(merged)
        .skip(offset - before)
        .limit(plan.extent() == Lookup.Extent.FIRST ? wanted : Long.MAX_VALUE)
        .toList();
  }

  /** The entries of the deleted rows that match. */
  private Stream<IndexCursor.Entry> removed() {
    return table.corrections().removed().entrySet().stream()
        .map(row -> new IndexCursor.Entry(0, keys.floor(row.getValue().get(column)), row.getKey()))
        .filter(entry -> ranges.stream().anyMatch(range -> IndexCursor.holds(range, entry.key())));
  }

  /**
   * The rows of some entries. Where conditions have dropped stored ones, their order does not
   * matter.
   */
  List<Owner> interleave(
      List<IndexCursor.Entry> entries, List<Owner> stored, Function<NumberedRow, Owner> onRow) {
    Iterator<Owner> fetched = stored.iterator();
    List<Owner> all = new ArrayList<>();
    for (IndexCursor.Entry entry : entries) {
      if (!isStored(entry)) {
        all.add(onRow.apply(rows.get((int) (entry.row() - table.shape.rows()))));
      } else if (fetched.hasNext()) {
        all.add(fetched.next());
      }
    }
    return all;
  }
}
