package dev.tacit.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.regex.Pattern;

/**
 * Keeps other people's text from driving a terminal. It spells out each control character but the
 * line feed and the tab, and each character that reorders text, as JSON would: so JSON that passes
 * through keeps its meaning.
 */
final class InertWriter extends Writer {
  private static final String ACTIVE =
      "\\p{Cc}\\p{Zl}\\p{Zp}\\u061C\\u200E\\u200F\\u202A-\\u202E\\u2066-\\u206F";
  private static final Pattern IN_LINE = Pattern.compile("[" + ACTIVE + "]");
  private static final Pattern IN_TEXT = Pattern.compile("[" + ACTIVE + "&&[^\\n\\t]]");

  private final Writer target;

  InertWriter(Writer target) {
    this.target = target;
  }

  /** For a cell or a message, where a line feed or a tab could forge the next one. */
  static String line(String text) {
    return spell(IN_LINE, text);
  }

  private static String spell(Pattern active, String text) {
    return active
        .matcher(text)
        .replaceAll(
            found ->
                switch (found.group().charAt(0)) {
                  case '\n' -> "\\\\n";
                  case '\r' -> "\\\\r";
                  case '\t' -> "\\\\t";
                  default -> "\\\\u%04X".formatted((int) found.group().charAt(0));
                });
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    target.write(spell(IN_TEXT, new String(text, offset, length)));
  }

  @Override
  public void flush() throws IOException {
    target.flush();
  }

  @Override
  public void close() throws IOException {
    target.close();
  }
}
