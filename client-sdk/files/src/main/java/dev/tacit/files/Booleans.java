package dev.tacit.files;

import org.jspecify.annotations.Nullable;

/** The spellings of true and false. */
final class Booleans {
  private Booleans() {}

  /** The words that make a column BOOLEAN unasked; null for any other text. */
  static @Nullable Boolean word(String cell) {
    String text = cell.trim();
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("yes")) {
      return true;
    }
    return (text.equalsIgnoreCase("false") || text.equalsIgnoreCase("no")) ? false : null;
  }

  /** Those and PostgreSQL's short forms, for a column that is known to be BOOLEAN. */
  static @Nullable Boolean lenient(String cell) {
    return switch (cell.trim()) {
      case "1", "t", "T", "y", "Y" -> Boolean.TRUE;
      case "0", "f", "F", "n", "N" -> Boolean.FALSE;
      default -> word(cell);
    };
  }
}
