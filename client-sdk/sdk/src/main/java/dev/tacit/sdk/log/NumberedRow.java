package dev.tacit.sdk.log;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of a table.
 *
 * @param number its place among the stored rows, which the log's slots for new rows continue.
 *     Folding keeps it
 */
public record NumberedRow(long number, List<@Nullable Object> values) {
  @Override
  public String toString() {
    return "NumberedRow[redacted]";
  }
}
