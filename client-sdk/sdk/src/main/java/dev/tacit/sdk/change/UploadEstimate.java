package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.table.Encryption;
import java.util.List;

/**
 * What writing a draft would upload.
 *
 * @param rows the table's afterwards, deleted ones included
 */
public record UploadEstimate(
    long rows, Encryption encryption, long uploadBytes, List<WrittenColumn> columns) {
  /** The stored size of a column afterwards, and the parts of it that its roles take. */
  public record WrittenColumn(ColumnShape shape, long bytes, long filterBytes, long sumBytes) {}
}
