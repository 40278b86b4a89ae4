package dev.tacit.protocol.circuit;

import java.util.Arrays;
import java.util.List;

/**
 * Which slots of a reply add up to which result.
 *
 * <p>Slots belong, {@code run} at a time and cyclically, to the {@code columns} of a block. Columns
 * are numbered on through the blocks, and each group owns the next one, or the next few.
 *
 * @param widths the columns of each group; empty when each has one
 * @param fold how many measures share a ciphertext, each with that share of its slots
 */
public record Layout(int groups, int blocks, int columns, int run, List<Integer> widths, int fold) {
  /** The group of each column; {@code groups} for a spare one. */
  public int[] groupOfColumn() {
    int[] owner = new int[blocks * columns];
    Arrays.fill(owner, groups);
    for (int group = 0, next = 0; group < groups; group++) {
      int width = widths.isEmpty() ? 1 : widths.get(group);
      Arrays.fill(owner, next, next + width, group);
      next += width;
    }
    return owner;
  }

  /** The column of a position within one measure's share of a ciphertext. */
  public int column(int block, int position) {
    return block * columns + position / run % columns;
  }

  public Layout withFold(int measures) {
    return new Layout(groups, blocks, columns, run, widths, measures);
  }
}
