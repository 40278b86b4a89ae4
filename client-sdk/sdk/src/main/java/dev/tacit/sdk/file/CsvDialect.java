package dev.tacit.sdk.file;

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

  /** The delimiter without a space that follows it. */
  String sign() {
    return delimiter.substring(0, 1);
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
