package dev.tacit.sdk.file;

/** A value kept as evidence for a message, with its line or row. */
record Cell(long position, String text) {
  private static final int MAX_SHOWN = 60;

  /** The value in quotes, short and on one line. */
  String shown() {
    String head = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
    return "'" + head.replaceAll("\\p{Cntrl}", " ") + "'";
  }
}
