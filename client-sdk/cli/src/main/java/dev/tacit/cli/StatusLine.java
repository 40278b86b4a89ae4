package dev.tacit.cli;

import java.io.PrintWriter;
import java.io.Writer;

/** A line of progress that is drawn over itself, and gives way to any other text. */
final class StatusLine extends Writer {
  static final int BAR = 30;

  /** A terminal echoes Ctrl-C behind the line. */
  private static final int ECHO = "^C".length();

  private final PrintWriter target;
  private int width;

  StatusLine(PrintWriter target) {
    this.target = target;
  }

  /** {@code filled} is from 0 to {@link #BAR}. */
  static String bar(int filled) {
    return "[" + "#".repeat(filled) + " ".repeat(BAR - filled) + "]";
  }

  synchronized void show(String text) {
    target.print("\r" + text + " ".repeat(Math.max(0, width - text.length())));
    target.flush();
    width = Math.max(width, text.length());
  }

  synchronized void clear() {
    if (width > 0) {
      target.print("\r" + " ".repeat(width + ECHO) + "\r");
      target.flush();
      width = 0;
    }
  }

  @Override
  public synchronized void write(char[] text, int offset, int length) {
    clear();
    target.write(text, offset, length);
  }

  @Override
  public void flush() {
    target.flush();
  }

  @Override
  public void close() {
    target.close();
  }
}
