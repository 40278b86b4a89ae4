package dev.tacit.sql.syntax;

import org.jspecify.annotations.Nullable;

/**
 * A statement that begins or ends a transaction, or a part of one.
 *
 * @param savepoint empty unless it names one
 * @param readOnly null unless it says READ ONLY or READ WRITE
 */
public record TransactionStatement(Verb verb, String savepoint, @Nullable Boolean readOnly) {
  /** The kinds of statement. */
  public enum Verb {
    BEGIN,
    SET,
    COMMIT,
    ROLLBACK,
    SAVEPOINT,
    RELEASE,
    ROLLBACK_TO
  }
}
