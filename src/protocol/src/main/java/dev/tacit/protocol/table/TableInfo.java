package dev.tacit.protocol.table;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.List;

/**
 * One immutable version of a table.
 *
 * @param version unique across all tables, so a table made again never repeats one
 */
public record TableInfo(String name, long version, long rows, List<Column> columns) {
  public static TacitException unknown(String name) {
    return new TacitException(
        ErrorCode.UNKNOWN_TABLE,
        "There is no table " + name + ". Make it with `tacit load`, without --append.");
  }

  public TacitException alreadyExists() {
    return new TacitException(
        ErrorCode.TABLE_EXISTS,
        "Table " + name + " exists. Use --append to add to it, or --replace.");
  }
}
