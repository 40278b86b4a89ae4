package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.table.LogHead;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes several tables at once, if none that it was built on has changed.
 *
 * @param id random; a repeat of the commit changes nothing more
 * @param upload the one that staged its versions, if it has any
 * @param turn the one that its client holds, if any
 */
public record Commit(
    String id, @Nullable String upload, @Nullable String turn, List<Table> tables) {
  /**
   * A table that the commit changes, or only depends on.
   *
   * @param version its present one, or null if there must be no such table
   * @param log where the log of that version must end
   * @param staged the version that takes its place
   * @param peers with a staged version, those of the tables that share a domain with it and are not
   *     in the commit
   * @param record is appended to the log, which for a staged version is empty
   */
  public record Table(
      String name,
      @Nullable Long version,
      LogHead log,
      boolean drop,
      @Nullable Long staged,
      Map<String, Long> peers,
      @Nullable SealedRecord record) {
    public boolean changes() {
      return drop || staged != null || record != null;
    }
  }

  /**
   * A record of a log.
   *
   * @param bytes in base64
   */
  public record SealedRecord(String id, String bytes) {}
}
