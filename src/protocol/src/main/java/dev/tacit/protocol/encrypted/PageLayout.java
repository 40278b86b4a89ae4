package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.circuit.Powers;

/**
 * The sizes of one {@link PageFile}, which follow from the table's shape.
 *
 * <p>A page of cells holds {@link #ROWS} rows of one column. An index holds the live rows of a run
 * in order, each as its key and its place in the run, and is padded to all its rows. Its root
 * follows in further pages: the count of entries, and the first and last key of each page.
 *
 * @param items the rows or entries of one page
 * @param pages those that hold them, so without a root
 * @param contentBytes of a page, without its tag
 */
public record PageLayout(int items, int pages, int contentBytes, int keyBytes, int placeBytes) {
  /** A lookup fetches whole pages, so they are small. Their tags cost a byte a cell. */
  public static final int ROWS = 16;

  public static final int TAG_BYTES = 16;

  /** Two texts share a hash of 103 bits with probability far under 2^-64. */
  public static final int HASH_BYTES = 13;

  private static final int MAX_ENTRIES = 128;

  public static PageLayout of(TableShape table, FileName file) {
    ColumnShape column = table.stored(file.column());
    if (!file.isIndex()) {
      return new PageLayout(ROWS, Powers.cover(table.rows(), ROWS), cellBytes(column), 0, 0);
    }
    long rows = table.runs().get(file.run());
    int entries = Math.min(MAX_ENTRIES, Powers.atLeast((int) Math.sqrt((double) rows) + 1));
    int keyBytes = keyBytes(column);
    int placeBytes = Powers.cover(Long.SIZE - Long.numberOfLeadingZeros(rows), Byte.SIZE);
    return new PageLayout(
        entries,
        Powers.cover(rows, entries),
        entries * (keyBytes + placeBytes),
        keyBytes,
        placeBytes);
  }

  public static int cellBytes(ColumnShape column) {
    return column.text() ? column.sealed().textBytes() : ROWS * column.codeBytes();
  }

  /** A text is padded, and then comes its length. */
  public static int keyBytes(ColumnShape column) {
    return !column.text()
        ? column.codeBytes()
        : column.sealed().hashed() ? HASH_BYTES : column.sealed().longest() + 1;
  }

  public int pageBytes() {
    return contentBytes + TAG_BYTES;
  }

  public int rootPages() {
    return keyBytes == 0 ? 0 : Powers.cover(Long.BYTES + 2L * keyBytes * pages, contentBytes);
  }

  public long allPages() {
    return (long) pages + rootPages();
  }

  public long bytes() {
    return allPages() * pageBytes();
  }
}
