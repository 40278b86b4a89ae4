package dev.tacit.sdk.log;

import dev.tacit.protocol.encrypted.LogSize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What some records come to.
 *
 * @param added the new rows that are still there, in order
 * @param removed by their numbers, the earlier rows that are gone
 */
public record Corrections(
    LogSize size, List<NumberedRow> added, Map<Long, List<@Nullable Object>> removed) {
  /** For records that follow so many rows. */
  public static Corrections of(Iterable<LogRecord> records, long rows) {
    LogSize size = LogSize.NONE;
    List<NumberedRow> added = new ArrayList<>();
    Map<Long, List<@Nullable Object>> removed = new HashMap<>();
    for (LogRecord record : records) {
      long number = rows + size.added();
      for (List<@Nullable Object> row : record.added()) {
        added.add(new NumberedRow(number++, row));
      }
      record.removed().forEach(row -> removed.put(row.number(), row.values()));
      size = size.plus(record.size());
    }
    if (size.removed() > 0) {
      added.removeIf(row -> removed.remove(row.number()) != null);
    }
    return new Corrections(size, added, removed);
  }

  /**
   * One record with the effect of several, which follow so many rows. It names none of its own
   * rows, so it can follow others too.
   */
  public static LogRecord merge(List<LogRecord> records, long rows) {
    Corrections net = of(records, rows);
    return new LogRecord(
        net.size,
        net.added.stream().map(NumberedRow::values).toList(),
        net.removed.entrySet().stream()
            .map(row -> new NumberedRow(row.getKey(), row.getValue()))
            .toList(),
        records.stream()
            .flatMap(record -> record.locked().stream())
            .filter(row -> row < rows)
            .distinct()
            .toList());
  }

  @Override
  public String toString() {
    return "Corrections[" + size + "]";
  }
}
