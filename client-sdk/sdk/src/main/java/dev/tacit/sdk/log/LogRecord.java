package dev.tacit.sdk.log;

import dev.tacit.protocol.encrypted.LogSize;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a log. An update deletes a row and adds another.
 *
 * @param size its slots, which may be more than its rows
 * @param added in the first of its slots
 * @param removed with the values that they had
 * @param locked the numbers of rows that its transaction read FOR UPDATE
 */
public record LogRecord(
    LogSize size,
    List<List<@Nullable Object>> added,
    List<NumberedRow> removed,
    List<Long> locked) {
  /** A record has room for so many locks, whatever it has. With more it locks all rows. */
  static final int MOST_LOCKS = 64;

  private static final long ALL_ROWS = -1;

  public LogRecord {
    locked = locked.size() > MOST_LOCKS ? List.of(ALL_ROWS) : locked;
  }

  /** What a change writes that turns out to change nothing. */
  public static LogRecord blank(LogSize size) {
    return new LogRecord(size, List.of(), List.of(), List.of());
  }

  public static LogRecord locking(List<Long> rows) {
    return new LogRecord(LogSize.NONE, List.of(), List.of(), rows);
  }

  /** Whether one of the others changes or locks a stored row that this one does. */
  public boolean clashes(List<LogRecord> others) {
    Set<Long> own = claimed().collect(Collectors.toSet());
    return !own.isEmpty()
        && others.stream()
            .flatMap(LogRecord::claimed)
            .anyMatch(row -> row == ALL_ROWS || own.contains(ALL_ROWS) || own.contains(row));
  }

  private Stream<Long> claimed() {
    return Stream.concat(removed.stream().map(NumberedRow::number), locked.stream());
  }

  @Override
  public String toString() {
    return "LogRecord[" + size + "]";
  }
}
