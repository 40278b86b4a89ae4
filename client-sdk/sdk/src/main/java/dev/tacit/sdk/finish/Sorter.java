package dev.tacit.sdk.finish;

import com.google.common.math.LongMath;
import dev.tacit.sql.algebra.SortOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Applies an ORDER BY, an OFFSET and a LIMIT. With no keys it holds no row, and with a limit about
 * twice those that it skips and gives. Rows that tie keep their order.
 */
final class Sorter implements Finisher.Sink {
  private static final int LEAST_BATCH = 256;

  private final SortOrder order;
  private final Comparator<List<@Nullable Object>> comparator;
  private final Finisher.Sink sink;
  private final long end;
  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  /** The last of enough rows, once there are that many. */
  private @Nullable List<@Nullable Object> border;

  private long passed;
  private boolean wanted = true;

  Sorter(SortOrder order, Finisher.Sink sink) {
    this.order = order;
    this.comparator = SortOrder.comparator(order.keys());
    this.sink = sink;
    this.end =
        LongMath.saturatedAdd(
            order.offset(), Objects.requireNonNullElse(order.limit(), Long.MAX_VALUE));
  }

  @Override
  public boolean take(List<@Nullable Object> row) {
    if (order.keys().isEmpty() || end == 0) {
      return pass(row);
    }
    if (border == null || comparator.compare(row, border) < 0) {
      Budget.add(row, rows);
      if (rows.size() - end >= Math.max(end, LEAST_BATCH)) {
        rows.sort(comparator);
        rows.subList((int) end, rows.size()).clear();
        border = rows.get(rows.size() - 1);
      }
    }
    return true;
  }

  /** Gives the rows that it holds. Returns false if the sink wanted no more. */
  boolean finish() {
    rows.sort(comparator);
    Sources.push(rows, this::pass);
    return wanted;
  }

  private boolean pass(List<@Nullable Object> row) {
    if (passed >= order.offset() && passed < end) {
      wanted = sink.take(row);
    }
    return ++passed < end && wanted;
  }
}
