package dev.tacit.cli;

import java.io.IOException;
import java.io.Reader;
import java.util.Optional;
import java.util.function.Consumer;

/** Cuts a stream of SQL at semicolons outside quotes and comments, without reading ahead of one. */
final class Statements {
  private final Reader in;
  private final Consumer<Boolean> prompt;

  /** {@code prompt} is called before each line, with whether it continues a statement. */
  Statements(Reader in, Consumer<Boolean> prompt) {
    this.in = in;
    this.prompt = prompt;
  }

  /** The next statement that holds more than comments; the last needs no semicolon. */
  Optional<String> next() throws IOException {
    StringBuilder text = new StringBuilder();
    // What ends the quote or comment being read, and where the last such mark ended.
    String closer = "";
    int opened = 0;
    int substance = 0;
    for (int c = in.read(); c >= 0; c = in.read()) {
      if (c == ';' && closer.isEmpty()) {
        if (substance > 0) {
          break;
        }
        text.setLength(0);
        continue;
      }
      if (!text.isEmpty() || !(Character.isWhitespace(c) || c == '\uFEFF')) {
        text.append((char) c);
      }
      if (!closer.isEmpty()) {
        if (text.length() - closer.length() >= opened && endsWith(text, closer)) {
          closer = "";
          opened = text.length();
        }
      } else if (text.length() - 2 >= opened && (endsWith(text, "--") || endsWith(text, "/*"))) {
        closer = c == '-' ? "\n" : "*/";
        opened = text.length();
        substance--;
      } else if (!text.isEmpty() && !Character.isWhitespace(c)) {
        closer = c == '\'' || c == '"' ? Character.toString(c) : "";
        opened = closer.isEmpty() ? opened : text.length();
        substance++;
      }
      if (c == '\n') {
        prompt.accept(substance > 0);
      }
    }
    return substance > 0 ? Optional.of(text.toString()) : Optional.empty();
  }

  private static boolean endsWith(StringBuilder text, String suffix) {
    return text.length() >= suffix.length()
        && text.indexOf(suffix, text.length() - suffix.length()) >= 0;
  }
}
