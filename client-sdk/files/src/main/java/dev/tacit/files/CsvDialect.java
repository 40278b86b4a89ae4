package dev.tacit.files;

/**
 * How a delimited file's lines split into fields.
 *
 * @param quoted whether a double quote opens a quoted field
 * @param skip the lines at the top that are not read
 */
record CsvDialect(String delimiter, boolean quoted, long skip) {
  static final String COMMA = ",";
  static final String SEMICOLON = ";";
  static final String TAB = "\t";
  static final String BAR = "|";

  /** Whether a space may follow the delimiter, and is no part of the field. */
  boolean spaced() {
    return delimiter.equals(COMMA + " ") || delimiter.equals(SEMICOLON + " ");
  }

  /** The delimiter without that space. */
  String sign() {
    return spaced() ? delimiter.strip() : delimiter;
  }

  /** The delimiter in words. */
  String name() {
    return switch (delimiter) {
      case COMMA -> "commas";
      case SEMICOLON -> "semicolons";
      case TAB -> "tabs";
      case BAR -> "bars";
      default -> Cell.quote(delimiter);
    };
  }
}
