package dev.tacit.sdk.finish;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.Window;
import dev.tacit.sql.algebra.WindowFunction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes a window function on the sorted rows of one partition. */
final class Partition {
  private final Window window;
  private final List<List<@Nullable Object>> rows;
  private final Frames frames;
  private final Runnable onVisit;
  private final @Nullable RangeTotals totals;

  private Partition(Window window, List<List<@Nullable Object>> rows, Runnable onVisit) {
    this.window = window;
    this.rows = rows;
    this.onVisit = onVisit;
    this.frames = new Frames(window, rows);
    BinaryOperator<Object> add = (a, b) -> ((BigDecimal) a).add((BigDecimal) b);
    this.totals =
        switch (window.function()) {
          case COUNT, SUM -> new RangeTotals(terms(), add);
          case MIN -> new RangeTotals(terms(), BinaryOperator.minBy(Values::compare));
          case MAX -> new RangeTotals(terms(), BinaryOperator.maxBy(Values::compare));
          default -> null;
        };
  }

  /** The rows, each with the value of every window before its own columns. */
  static List<List<@Nullable Object>> apply(
      List<Window> windows, List<List<@Nullable Object>> rows, Runnable onVisit) {
    List<List<@Nullable Object>> results = new ArrayList<>();
    for (List<@Nullable Object> row : rows) {
      List<@Nullable Object> result = new ArrayList<>(Collections.nCopies(windows.size(), null));
      result.addAll(row);
      results.add(result);
    }
    List<Integer> order = List.of();
    for (int w = 0; w < windows.size(); w++) {
      Window window = windows.get(w);
      Comparator<List<@Nullable Object>> partitions =
          SortOrder.comparator(
              window.partition().stream()
                  .map(key -> new SortOrder.Key(key, false, false))
                  .toList());
      order =
          IntStream.range(0, rows.size())
              .boxed()
              .sorted(
                  Comparator.comparing(
                      rows::get, partitions.thenComparing(SortOrder.comparator(window.order()))))
              .toList();
      List<List<@Nullable Object>> sorted = order.stream().map(rows::get).toList();
      for (int from = 0, to = 0; from < sorted.size(); from = to) {
        while (to < sorted.size() && partitions.compare(sorted.get(from), sorted.get(to)) == 0) {
          to++;
        }
        Partition partition = new Partition(window, sorted.subList(from, to), onVisit);
        for (int row = from; row < to; row++) {
          onVisit.run();
          results.get(order.get(row)).set(w, partition.value(row - from));
        }
      }
    }
    // No order is promised, but people expect that of the window, as PostgreSQL gives it.
    return order.stream().map(results::get).toList();
  }

  private List<@Nullable Object> terms() {
    List<@Nullable Object> terms = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      Object value = window.args().isEmpty() ? BigDecimal.ONE : argument(0, row);
      terms.add(
          value != null && window.function() == WindowFunction.COUNT ? BigDecimal.ONE : value);
    }
    return terms;
  }

  private @Nullable Object value(int row) {
    Frames.Span ties = frames.ties(row);
    return switch (window.function()) {
      case ROW_NUMBER -> BigDecimal.valueOf(row + 1L);
      case RANK -> BigDecimal.valueOf(ties.from() + 1L);
      case DENSE_RANK -> BigDecimal.valueOf(frames.run(row) + 1L);
      case PERCENT_RANK -> Doubles.decimal((double) ties.from() / Math.max(1, rows.size() - 1));
      case CUME_DIST -> Doubles.decimal((double) ties.to() / rows.size());
      case NTILE -> tile(row);
      case LAG -> neighbour(row, -1);
      case LEAD -> neighbour(row, 1);
      case FIRST_VALUE -> nth(frames.frame(row), 1);
      case LAST_VALUE -> {
        List<Frames.Span> frame = frames.frame(row);
        yield frame.isEmpty() ? null : argument(0, frame.get(frame.size() - 1).to() - 1);
      }
      case NTH_VALUE ->
          argument(1, row) instanceof BigDecimal place
              ? nth(frames.frame(row), positive(place))
              : null;
      case COUNT ->
          Objects.requireNonNullElse(
              requireNonNull(totals).over(frames.frame(row)), BigDecimal.ZERO);
      case SUM, MIN, MAX -> requireNonNull(totals).over(frames.frame(row));
      case STRING_AGG ->
          OrderedAggregates.join(
              frames.frame(row).stream()
                  .flatMap(span -> IntStream.range(span.from(), span.to()).boxed())
                  .peek(other -> onVisit.run())
                  .map(other -> Arrays.asList(argument(0, other), argument(1, other)))
                  .toList());
    };
  }

  /** The first tiles take the rows that are left over. */
  private @Nullable Object tile(int row) {
    if (!(argument(0, 0) instanceof BigDecimal count)) {
      return null;
    }
    long tiles = positive(count);
    long size = rows.size() / tiles;
    long larger = rows.size() % tiles;
    return BigDecimal.valueOf(
        1 + (row < larger * (size + 1) ? row / (size + 1) : (row - larger) / size));
  }

  private @Nullable Object neighbour(int row, int direction) {
    Object offset = window.args().size() > 1 ? argument(1, row) : BigDecimal.ONE;
    if (!(offset instanceof BigDecimal distance)) {
      return null;
    }
    double other = row + direction * distance.doubleValue();
    if (other >= 0 && other < rows.size()) {
      return argument(0, (int) other);
    }
    return window.args().size() > 2 ? argument(2, row) : null;
  }

  private @Nullable Object nth(List<Frames.Span> frame, long place) {
    long skipped = place - 1;
    for (Frames.Span span : frame) {
      if (skipped < span.to() - span.from()) {
        return argument(0, span.from() + (int) skipped);
      }
      skipped -= span.to() - span.from();
    }
    return null;
  }

  private long positive(BigDecimal count) {
    if (count.signum() <= 0) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          window.function() + " counts from 1. Give a positive number.");
    }
    return (long) count.doubleValue();
  }

  private @Nullable Object argument(int index, int row) {
    return rows.get(row).get(window.args().get(index));
  }
}
