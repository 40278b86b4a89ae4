package dev.tacit.sdk.log;

/**
 * A long text that a record takes from a row in the log. It is named and not spelled, or the
 * record's size would show that a change matched that row.
 *
 * @param place that of its row among the record's new rows and then its deleted ones
 * @param source the number of the row that has it, in the same column
 */
record CopiedText(int place, int column, long source) {
  static final int BYTES = 2 * Integer.BYTES + Long.BYTES;
}
