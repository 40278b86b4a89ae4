package dev.tacit.planner.cube;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.plan.Retrieval;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The rows that a template can return, encoded and by position. */
public final class RowBuckets {
  private final Retrieval retrieval;
  private final byte[][] rows;
  // By table, the position that each bucket has in each stripe.
  private final int[][] positions;

  RowBuckets(Retrieval retrieval, byte[][] rows) {
    this.retrieval = retrieval;
    this.rows = rows;
    positions = new int[retrieval.tables()][];
    Arrays.setAll(
        positions,
        table ->
            IntStream.range(0, stripes())
                .flatMap(stripe -> Arrays.stream(retrieval.table(table).positions(stripe)))
                .toArray());
  }

  public Retrieval retrieval() {
    return retrieval;
  }

  public int stripes() {
    return Powers.cover(retrieval.rows(), retrieval.width());
  }

  /** A word of the row that a bucket has in a stripe; zero past the row's end. */
  public int word(int bucket, int stripe, int word) {
    int position =
        positions[bucket / retrieval.width()][
            stripe * retrieval.width() + bucket % retrieval.width()];
    int value = 0;
    for (int i = word * Retrieval.WORD_BYTES; i < (word + 1) * Retrieval.WORD_BYTES; i++) {
      value =
          value << Byte.SIZE
              | (position < rows.length && i < rows[position].length
                  ? rows[position][i] & 0xff
                  : 0);
    }
    return value;
  }

  public long bytes() {
    return Arrays.stream(rows).mapToLong(row -> row.length + 24L + 4L * positions.length).sum();
  }
}
