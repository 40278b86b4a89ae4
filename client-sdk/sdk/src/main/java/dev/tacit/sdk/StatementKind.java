package dev.tacit.sdk;

import dev.tacit.sql.parse.SqlText;

/** What a statement does. */
public enum StatementKind {
  QUERY,
  INSERT,
  UPDATE,
  DELETE,
  /** CREATE, ALTER, DROP, TRUNCATE, COMMENT, VACUUM, REFRESH and TRUST. */
  DEFINITION,
  /** SET and RESET. */
  SETTING,
  /** BEGIN, COMMIT, ROLLBACK, SET TRANSACTION and those about savepoints. */
  TRANSACTION;

  /** Goes by the first words. Text that starts no other kind counts as a query. */
  public static StatementKind of(String sql) {
    String first = SqlText.firstWord(sql);
    if (SqlText.changesRows(sql)) {
      return valueOf(first);
    } else if (SqlText.controlsTransaction(sql)) {
      return TRANSACTION;
    }
    return SqlText.defines(sql)
        ? DEFINITION
        : first.equals("SET") || first.equals("RESET") ? SETTING : QUERY;
  }

  /** Whether its answer is rows, as that of a query or of RETURNING is, and not a count. */
  public static boolean givesRows(String sql) {
    return of(sql) == QUERY || SqlText.returnsRows(sql);
  }

  /** Whether it changes tables. */
  public boolean writes() {
    return this != QUERY && this != SETTING && this != TRANSACTION;
  }
}
