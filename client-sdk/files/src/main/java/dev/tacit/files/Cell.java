package dev.tacit.files;

/** A value kept as evidence for a message, with its line or row. */
record Cell(long position, String text) {
  private static final int MAX_SHOWN = 60;

  String shown() {
    return quote(text);
  }

  /** The text in quotes, short, on one line and with nothing that a terminal would obey. */
  static String quote(String text) {
    String head = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
    return "'" + head.replaceAll("\\p{Cc}", " ") + "'";
  }
}
