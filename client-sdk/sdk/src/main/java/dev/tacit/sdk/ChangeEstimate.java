package dev.tacit.sdk;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Role;
import java.util.List;

/**
 * What a change to an encrypted table will upload.
 *
 * @param rows the table's afterwards, deleted ones included
 * @param columns those that it writes
 */
public record ChangeEstimate(
    long rows, Encryption encryption, long uploadBytes, List<ColumnSize> columns) {
  /**
   * The stored size of a column, after the change.
   *
   * @param filterBytes the part that its FILTER or SEARCH role takes
   * @param sumBytes the part that its SUM role takes
   */
  public record ColumnSize(
      Column column, int bits, List<Role> roles, long bytes, long filterBytes, long sumBytes) {}
}
