package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.CellTable;
import dev.tacit.protocol.circuit.Powers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.IntToLongFunction;

/**
 * Spells a cell as bits, of one length for all: its position in each column, and then its measures.
 */
final class CellRecords {
  private final CubeSizes sizes;
  private final int columns;

  /** Where each field begins, and where the last one ends. */
  private final int[] starts;

  CellRecords(CubeSizes sizes) {
    this.sizes = sizes;
    this.columns = sizes.extents().size();
    this.starts = new int[columns + sizes.widths().size() + 1];
    for (int field = 0; field < starts.length - 1; field++) {
      starts[field + 1] =
          starts[field]
              + (field < columns
                  ? sizes.position(field, null).bitLength()
                  : sizes.widths().get(field - columns));
    }
  }

  int words(int wordBits) {
    return Powers.cover(starts[starts.length - 1], wordBits);
  }

  /** One word of a cell's record. */
  long word(CellTable cells, int cell, int word, int wordBits) {
    long bits = 0;
    int first = word * wordBits;
    for (int field = 0; field < starts.length - 1; field++) {
      int from = Math.max(first, starts[field]);
      int count = Math.min(first + wordBits, starts[field + 1]) - from;
      if (count > 0) {
        bits |=
            (shifted(cells, cell, field, from - starts[field]) & ((1L << count) - 1))
                << (from - first);
      }
    }
    return bits;
  }

  private long shifted(CellTable cells, int cell, int field, int bits) {
    return field < columns
        ? sizes.position(field, cells.columns().get(field).code(cell)).shiftRight(bits).longValue()
        : cells.measures().get(field - columns).shifted(cell, bits);
  }

  BigInteger position(int column, IntToLongFunction words, int wordBits) {
    return field(column, words, wordBits);
  }

  BigDecimal measure(int measure, IntToLongFunction words, int wordBits) {
    BigInteger bits = field(columns + measure, words, wordBits);
    int width = sizes.widths().get(measure);
    return new BigDecimal(
        bits.testBit(width - 1) ? bits.subtract(BigInteger.ONE.shiftLeft(width)) : bits,
        sizes.scales().get(measure));
  }

  private BigInteger field(int field, IntToLongFunction words, int wordBits) {
    BigInteger value = BigInteger.ZERO;
    for (int from = starts[field]; from < starts[field + 1]; ) {
      int count = Math.min(wordBits - from % wordBits, starts[field + 1] - from);
      long piece = (words.applyAsLong(from / wordBits) >>> (from % wordBits)) & ((1L << count) - 1);
      value = value.or(BigInteger.valueOf(piece).shiftLeft(from - starts[field]));
      from += count;
    }
    return value;
  }
}
