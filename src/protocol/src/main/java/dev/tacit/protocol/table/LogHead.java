package dev.tacit.protocol.table;

/**
 * Where the log of an encrypted table ends.
 *
 * @param last the id of its last record
 */
public record LogHead(int records, String last) {
  public static final LogHead EMPTY = new LogHead(0, "");
}
