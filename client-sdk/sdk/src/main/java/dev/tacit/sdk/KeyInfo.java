package dev.tacit.sdk;

import java.nio.file.Path;

/**
 * A key of a keyring, without its secret.
 *
 * @param id as a table's {@code Encryption} names it; empty for a query key that is unreadable
 * @param current whether it is the one of its kind and ring that new work gets
 */
public record KeyInfo(
    String id, String ring, Kind kind, boolean current, Protection protection, Path file) {
  /** What a key is for. */
  public enum Kind {
    /** The only way to read its encrypted tables. */
    TABLE,
    /** For queries on public tables. It protects no stored data. */
    QUERY
  }

  /** What its file is encrypted under. */
  public enum Protection {
    NONE,
    PASSPHRASE,
    KEY_STORE,
    /** The file is damaged, out of reach or of a later format. */
    UNREADABLE
  }
}
