package dev.tacit.planner.cube;

import dev.tacit.protocol.limit.Deadline;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Cells sorted into numbered buckets. */
public final class CellBuckets {
  private final int[] starts;
  private final int[] cells;

  public CellBuckets(int cellCount, int buckets, IntUnaryOperator bucketOf) {
    starts = new int[buckets + 1];
    cells = new int[cellCount];
    for (int cell = 0; cell < cellCount; cell++) {
      Deadline.check(cell);
      starts[bucketOf.applyAsInt(cell) + 1]++;
    }
    for (int i = 0; i < buckets; i++) {
      starts[i + 1] += starts[i];
    }
    int[] next = starts.clone();
    for (int cell = 0; cell < cellCount; cell++) {
      Deadline.check(cell);
      cells[next[bucketOf.applyAsInt(cell)]++] = cell;
    }
  }

  /** All cells by bucket, and within one by their numbers. It must not be changed. */
  public int[] inOrder() {
    return cells;
  }

  /**
   * Those cells by their ranks, which lie below {@code ranks}. Cells of one rank keep their order.
   */
  static int[] sorted(int[] cells, int ranks, IntUnaryOperator rank) {
    return Arrays.stream(
            new CellBuckets(cells.length, ranks, i -> rank.applyAsInt(cells[i])).inOrder())
        .map(i -> cells[i])
        .toArray();
  }

  public int size(int bucket) {
    return starts[bucket + 1] - starts[bucket];
  }

  public int[] cells(int bucket) {
    return Arrays.copyOfRange(cells, starts[bucket], starts[bucket + 1]);
  }
}
