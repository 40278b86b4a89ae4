package dev.tacit.planner.cube;

import com.google.common.collect.Lists;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sql.algebra.SortOrder;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.BitSet;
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
    int[] order = new int[(int) total];
    for (int cell = 0, next = 0; cell < cellCount; next += (int) copies[cell++]) {
      Arrays.fill(order, next, next + (int) copies[cell], cell);
    }
    new Shuffles(random).shuffle(order);
    // Each sort is stable, so the last decides first.
    for (SortOrder.Key key : Lists.reverse(wanted.order())) {
      Interned column = columns.get(key.column());
      int[] ranks = column.ranks(key.values());
      order = CellBuckets.sorted(order, column.distinct().size(), cell -> ranks[cell]);
    }
    rows = CellBuckets.sorted(order, 2, cell -> faulty.get(cell) ? 0 : 1);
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
