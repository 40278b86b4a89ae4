package dev.tacit.planner.cube;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sql.algebra.SortOrder;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Gives the rows of a template their positions. Ties fall at random, so they say nothing. */
final class RowOrder {
  /** Each entry is a cell and a position. A row that is not DISTINCT has one; otherwise several. */
  final int[] cells;

  final int[] positions;

  /** A cell of the row at each position. */
  final int[] rows;

  /**
   * Orders the cells.
   *
   * @param faulty the cells on which an output fails; they come first, so that none is passed over
   */
  RowOrder(
      Template.Rows wanted,
      List<Interned> columns,
      BitSet faulty,
      Sums counts,
      int cellCount,
      SecureRandom random) {
    int[] kind =
        wanted.distinct()
            ? kinds(columns, faulty, cellCount)
            : IntStream.range(0, cellCount).toArray();
    long[] copies = new long[cellCount];
    BitSet seen = new BitSet();
    for (int cell = 0; cell < cellCount; cell++) {
      // One copy more is enough to show that there are too many.
      copies[cell] =
          wanted.distinct()
              ? (seen.get(kind[cell]) ? 0 : 1)
              : Math.min(wanted.most() + 1, counts.get(cell).longValueExact());
      seen.set(kind[cell]);
    }
    long total = Arrays.stream(copies).sum();
    if (total > Limits.CUBE_CELLS) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query chooses among "
              + total
              + " rows, and the limit is "
              + Limits.CUBE_CELLS
              + ". Add a PUBLIC(...) condition.");
    }
    List<Integer> order = new ArrayList<>();
    IntStream.range(0, cellCount)
        .forEach(cell -> order.addAll(Collections.nCopies((int) copies[cell], cell)));

    for (int i = order.size() - 1; i > 0; i--) {
      Deadline.check(i);
      Collections.swap(order, i, random.nextInt(i + 1));
    }
    Comparator<Integer> comparator = Comparator.comparing(cell -> !faulty.get(cell));
    for (SortOrder.Key key : wanted.order()) {
      int[] ranks = columns.get(key.column()).ranks(key.values());
      comparator = comparator.thenComparingInt(cell -> ranks[cell]);
    }
    order.sort(Deadline.checking(comparator));
    rows = order.stream().mapToInt(Integer::intValue).toArray();
    if (wanted.distinct()) {
      int[] positionOfKind = new int[cellCount];
      IntStream.range(0, rows.length)
          .forEach(position -> positionOfKind[kind[rows[position]]] = position);
      cells = IntStream.range(0, cellCount).toArray();
      positions = Arrays.stream(kind).map(k -> positionOfKind[k]).toArray();
    } else {
      cells = rows;
      positions = IntStream.range(0, rows.length).toArray();
    }
  }

  /** Numbers that cells share just when their rows are equal. */
  private static int[] kinds(List<Interned> columns, BitSet faulty, int cellCount) {
    int[] kinds = IntStream.range(0, cellCount).map(cell -> faulty.get(cell) ? 1 : 0).toArray();
    columns.forEach(column -> column.refine(kinds));
    return kinds;
  }
}
