package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.circuit.Ring;
import java.util.List;

/**
 * Format 1 had no sealed pages. A column's first planes gave its values back, and a client reads
 * them once more to write the table anew.
 */
public final class FirstFormat {
  public static final int FORMAT = 1;

  private FirstFormat() {}

  /**
   * Whether a table has none of the members that came later. Its seal does not cover those, so they
   * would be the service's word, and an upgrade would seal them as the owner's.
   */
  public static boolean describes(TableShape table, Ring ring) {
    return table.runs().isEmpty()
        && table.columns().stream()
            .allMatch(
                column ->
                    column.layout() == TableRings.layout(ring)
                        && column.lean() == null
                        && column.sealed().equals(SealedShape.NONE)
                        && column.column().type().declared() == null
                        && column.column().type().size() == null);
  }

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
