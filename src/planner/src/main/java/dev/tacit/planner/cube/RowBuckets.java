package dev.tacit.planner.cube;

import com.google.common.base.Suppliers;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.plan.Retrieval;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The records that a fetch chooses among, dealt into its buckets: rows, or sealed pages. */
public final class RowBuckets {
  private final Retrieval retrieval;
  private final IntBinaryOperator words;
  private final long heldBytes;

  // By table, the position that each bucket has in each stripe.
  private final Supplier<int[][]> positions = Suppliers.memoize(this::deal);

  /** {@code words} gives a word from a record's position and the word's number. */
  public RowBuckets(Retrieval retrieval, IntBinaryOperator words, long heldBytes) {
    this.retrieval = retrieval;
    this.words = words;
    this.heldBytes = heldBytes;
  }

  RowBuckets(Retrieval retrieval, byte[][] rows) {
    this(
        retrieval,
        (position, word) -> position < rows.length ? word(rows[position], word) : 0,
        Arrays.stream(rows).mapToLong(row -> row.length + 24L).sum());
  }

  private static int word(byte[] row, int word) {
    int value = 0;
    for (int i = word * Retrieval.WORD_BYTES; i < (word + 1) * Retrieval.WORD_BYTES; i++) {
      value = value << Byte.SIZE | (i < row.length ? row[i] & 0xff : 0);
    }
    return value;
  }

  private int[][] deal() {
    return IntStream.range(0, retrieval.tables())
        .mapToObj(
            table ->
                IntStream.range(0, stripes())
                    .flatMap(stripe -> Arrays.stream(retrieval.table(table).positions(stripe)))
                    .toArray())
        .toArray(int[][]::new);
  }

  public Retrieval retrieval() {
    return retrieval;
  }

  public int stripes() {
    return Powers.cover(retrieval.rows(), retrieval.width());
  }

  /** The position of the record that each bucket has in a stripe. */
  public int[] positions(int stripe) {
    int width = retrieval.width();
    int[] found = new int[retrieval.fetchBuckets()];
    for (int table = 0; table < retrieval.tables(); table++) {
      System.arraycopy(positions.get()[table], stripe * width, found, table * width, width);
    }
    return found;
  }

  /** Zero past a record's end, and past the last record. */
  public int word(int position, int word) {
    return position < retrieval.rows() ? words.applyAsInt(position, word) : 0;
  }

  public long bytes() {
    return heldBytes + (long) Integer.BYTES * retrieval.tables() * retrieval.rows();
  }
}
