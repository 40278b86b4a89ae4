package dev.tacit.sdk;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * What a change to an encrypted table will upload.
 *
 * @param rows the table's afterwards, deleted ones included
 * @param columns those that it writes
 */
public record ChangeEstimate(
    long rows, Encryption encryption, long uploadBytes, List<ColumnSize> columns) {
  /** What a scan on the server can filter a column by. */
  public enum Filtering {
    NONE,
    /** The date of a timestamp, but not its time of day. */
    DATES,
    VALUES
  }

  /**
   * The stored size of a column after the change, and what a scan can do with it.
   *
   * @param bits those of its codes; 0 for text without planes
   * @param bytes its sealed pages, its index and its planes
   * @param filterBytes the part that its FILTER or SEARCH role takes
   * @param sumBytes the part that its SUM role takes
   * @param groups whether a scan can group by what it can filter by
   */
  public record ColumnSize(
      Column column,
      int bits,
      List<Role> roles,
      long bytes,
      long filterBytes,
      long sumBytes,
      Filtering filtering,
      boolean groups,
      boolean sums) {}

  /** What the server can do with the {@link #columns}, in sentences for the user. */
  public List<String> abilities() {
    List<String> sentences = new ArrayList<>();
    say(
        sentences,
        "filter and group by",
        size -> size.filtering == Filtering.VALUES && size.groups);
    say(
        sentences,
        "filter, but not group, by",
        size -> size.filtering == Filtering.VALUES && !size.groups);
    say(
        sentences,
        "filter and group by the date, but not the time of day, of",
        size -> size.filtering == Filtering.DATES);
    say(sentences, "sum", size -> size.sums);
    sentences.add(
        (sentences.isEmpty()
                ? "The server can only look rows up, by any column."
                : "The server can look rows up by any column.")
            + " For other work, the client reads whole columns.");
    return sentences;
  }

  private void say(List<String> sentences, String ability, Predicate<ColumnSize> able) {
    List<String> names = columns.stream().filter(able).map(size -> size.column.name()).toList();
    if (!names.isEmpty()) {
      sentences.add("The server can " + ability + ": " + String.join(", ", names) + ".");
    }
  }
}
