package dev.tacit.sdk.change;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.SealedShape;

/** The classes to which the widths of a text column are rounded up. */
final class TextWidths {
  /** A table this small can afford widths that hide the lengths of all short texts. */
  private static final long SMALL_ROWS = 4096;

  private static final int SMALL_CELL_BYTES = SealedShape.ORDERED_TEXT + 1;
  private static final int LEAST_CELL_BYTES = 4;

  private TextWidths() {}

  /** The widths that hold the old texts and the new, in a table of so many rows. */
  static SealedShape grow(SealedShape old, ValueProfile added, long rows) {
    int least = rows <= SMALL_ROWS ? SMALL_CELL_BYTES : LEAST_CELL_BYTES;
    int key =
        Powers.atLeast(Math.max(least, Math.min(added.longestText + 1, 2 * SMALL_CELL_BYTES)));
    return new SealedShape(
        Math.max(old.textBytes(), rounded(Math.max(added.fullestPage, least * PageLayout.ROWS))),
        Math.max(old.longest(), key - 1),
        old.dictionaryBytes(),
        old.key());
  }

  /** A power of two, or one and a half times one. */
  private static int rounded(int bytes) {
    int power = Powers.atLeast(bytes);
    return bytes <= power / 4 * 3 ? power / 4 * 3 : power;
  }
}
