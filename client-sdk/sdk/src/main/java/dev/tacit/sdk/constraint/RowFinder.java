package dev.tacit.sdk.constraint;

import dev.tacit.sdk.log.NumberedRow;
import dev.tacit.sdk.vault.OpenTable;
import java.util.List;

/** Finds the rows of a table as it was before the statement. Its requests follow no value. */
public interface RowFinder {
  /** For a table that has no rows but those which are being checked. */
  RowFinder NONE = (table, columns, values, wanted) -> List.of();

  /** What a caller needs of the rows. */
  enum Wanted {
    /** Those columns of each. They are a unique key. */
    KEYS,
    /** The same with all other columns. */
    ROWS,
    /** Those columns of one more row than the statement may change. */
    SOME,
    /** Those columns of every row, whatever the values are. */
    ALL
  }

  /**
   * At least the rows that have one of those values in those columns. Other columns may be left
   * null.
   */
  Iterable<NumberedRow> find(
      OpenTable table, List<String> columns, KeyValues values, Wanted wanted);
}
