package dev.tacit.sdk.finish;

import com.google.common.primitives.Longs;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.algebra.Frame;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.Window;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the ties and the frame of each row of a sorted partition. */
final class Frames {
  private final Window window;
  private final List<List<@Nullable Object>> rows;

  /** The number of each row's run of ties. */
  private final int[] run;

  /** Where each run starts, and then the number of rows. */
  private final int[] starts;

  /** The rows from one place up to, but without, another. */
  record Span(int from, int to) {}

  Frames(Window window, List<List<@Nullable Object>> rows) {
    this.window = window;
    this.rows = rows;
    Comparator<List<@Nullable Object>> order = SortOrder.comparator(window.order());
    starts =
        IntStream.rangeClosed(0, rows.size())
            .filter(
                i -> i == 0 || i == rows.size() || order.compare(rows.get(i - 1), rows.get(i)) != 0)
            .toArray();
    run = new int[rows.size()];
    for (int r = 0; r < starts.length - 1; r++) {
      Arrays.fill(run, starts[r], starts[r + 1], r);
    }
  }

  int run(int row) {
    return run[row];
  }

  Span ties(int row) {
    return new Span(starts[run[row]], starts[run[row] + 1]);
  }

  /** The stretches of a row's frame, in their order. None is empty. */
  List<Span> frame(int row) {
    Frame frame = window.frame();
    int from = edge(row, frame.start(), 0, false);
    int to = edge(row, frame.end(), window.limits().size() - 1, true);
    Span out =
        switch (frame.exclusion()) {
          case NO_OTHERS -> new Span(to, to);
          case CURRENT_ROW -> new Span(row, row + 1);
          case GROUP, TIES -> ties(row);
        };
    int own = frame.exclusion() == Frame.Exclusion.TIES ? row + 1 : row;
    return Stream.of(new Span(from, out.from), new Span(row, own), new Span(out.to, to))
        .map(span -> new Span(Math.max(from, span.from), Math.min(to, span.to)))
        .filter(span -> span.from < span.to)
        .toList();
  }

  /** With {@code after}, the place after the last row that the bound takes in. */
  private int edge(int row, Frame.Bound bound, int limit, boolean after) {
    if (bound == Frame.Bound.UNBOUNDED_PRECEDING || bound == Frame.Bound.UNBOUNDED_FOLLOWING) {
      return bound == Frame.Bound.UNBOUNDED_PRECEDING ? 0 : rows.size();
    }
    Frame.Unit unit = window.frame().unit();
    long steps = after ? 1 : 0;
    if (bound.hasOffset()) {
      Object offset = rows.get(row).get(window.limits().get(limit));
      int sign = bound == Frame.Bound.PRECEDING ? -1 : 1;
      if (unit == Frame.Unit.RANGE) {
        return search(row, offset, sign, after);
      }
      if (!(offset instanceof BigDecimal count) || count.signum() < 0) {
        throw badOffset();
      }
      steps += sign * count.min(BigDecimal.valueOf(rows.size())).longValue();
    }
    return unit == Frame.Unit.ROWS
        ? (int) Longs.constrainToRange(row + steps, 0, rows.size())
        : starts[(int) Longs.constrainToRange(run[row] + steps, 0, starts.length - 1L)];
  }

  /** The first row whose key is not before {@code moved} or, with {@code after}, is after it. */
  private int search(int row, @Nullable Object moved, int sign, boolean after) {
    SortOrder.Key key = window.order().get(0);
    Comparator<@Nullable Object> order = key.values();
    Object own = rows.get(row).get(key.column());
    if ((moved == null) != (own == null) || order.compare(moved, own) * sign < 0) {
      throw badOffset();
    }
    int low = 0;
    for (int high = rows.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (order.compare(rows.get(middle).get(key.column()), moved) < (after ? 1 : 0)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static TacitException badOffset() {
    return new TacitException(
        ErrorCode.INVALID_PARAMETER,
        "The offset of a frame is negative or NULL. Give one of zero or more, and swap PRECEDING"
            + " and FOLLOWING.");
  }
}
