package dev.tacit.protocol.encrypted;

import java.util.List;

/**
 * Format 1 had no sealed pages. A column's first planes gave its values back, and a client reads
 * them once more to write the table anew.
 */
public final class FirstFormat {
  public static final int FORMAT = 1;

  private FirstFormat() {}

  /** The planes of a code. Before them, a nullable column has one with 1 where there is a value. */
  public static List<ColumnShape.Slice> words(ColumnShape column) {
    return column.slices(
        column.inWords() ? ColumnShape.COMPARED_WORD_BITS : ColumnShape.WORD_BITS,
        column.column().nullable() ? 1 : 0);
  }

  public static int readablePlanes(ColumnShape column) {
    return (column.column().nullable() ? 1 : 0) + words(column).size();
  }
}
