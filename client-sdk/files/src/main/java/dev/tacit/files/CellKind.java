package dev.tacit.files;

import java.util.Arrays;

/** What one cell looks like, which is how a line of names is told from a line of data. */
enum CellKind {
  BLANK,
  NUMBER,
  DATE,
  BOOLEAN,
  WORD;

  static CellKind of(String cell) {
    if (cell.isBlank()) {
      return BLANK;
    }
    NumberScanner number = new NumberScanner();
    if (Arrays.stream(DecimalMark.values()).anyMatch(mark -> number.scan(cell, mark))) {
      return NUMBER;
    }
    if (new DateScanner().scan(cell)) {
      return DATE;
    }
    // Not yes and no: "No" is a common name.
    return cell.strip().matches("(?i)true|false") ? BOOLEAN : WORD;
  }

  /** Whether it is unlike a name. */
  boolean value() {
    return this != BLANK && this != WORD;
  }
}
