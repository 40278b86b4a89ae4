package dev.tacit.sdk;

import dev.tacit.sql.parse.SqlText;

/** What a statement does. */
public enum StatementKind {
  QUERY,
  INSERT,
  UPDATE,
  DELETE,
  /** CREATE, ALTER, DROP, VACUUM, REFRESH and TRUST. */
  DEFINITION,
  /** SET and RESET. */
  SETTING;

  /** Goes by the first word. Text that starts no change counts as a query. */
  public static StatementKind of(String sql) {
    return switch (SqlText.firstWord(sql)) {
      case "INSERT" -> INSERT;
      case "UPDATE" -> UPDATE;
      case "DELETE" -> DELETE;
      case "CREATE", "ALTER", "DROP", "VACUUM", "REFRESH", "TRUST" -> DEFINITION;
      case "SET", "RESET" -> SETTING;
      default -> QUERY;
    };
  }
}
