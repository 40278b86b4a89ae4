package dev.tacit.cli;

import dev.tacit.protocol.limit.SqlLimit;
import java.io.IOException;
import java.io.Reader;
import java.util.Optional;

/** Cuts a stream of SQL at semicolons outside quotes and comments, without reading ahead of one. */
final class Statements {
  private final StringBuilder text = new StringBuilder();

  /** What ends the quote or comment being read. */
  private String closer = "";

  /** Where the last mark that opened or closed one ended. */
  private int opened;

  private int substance;

  private Statements() {}

  /** The next statement that holds more than comments; the last needs no semicolon. */
  static Optional<String> next(Reader in) throws IOException {
    Statements statement = new Statements();
    int c = in.read();
    while (c >= 0 && statement.take((char) c)) {
      SqlLimit.CHARACTERS.require(statement.text.length());
      c = in.read();
    }
    return statement.substance > 0 ? Optional.of(statement.text.toString()) : Optional.empty();
  }

  /** What follows the last whole statement of a text. */
  static Statements rest(String typed) {
    Statements rest = new Statements();
    for (int i = 0; i < typed.length(); i++) {
      rest = rest.take(typed.charAt(i)) ? rest : new Statements();
    }
    return rest;
  }

  /** Whether a statement or a block comment has begun. */
  boolean isUnfinished() {
    return substance > 0 || closer.equals("*/");
  }

  /** Whether it ends within a text literal or a comment. */
  boolean endsInProse() {
    return !closer.isEmpty() && !closer.equals("\"");
  }

  /** The length of the quoted name that it ends within, with its quote; or 0. */
  int openName() {
    return closer.equals("\"") ? text.length() - opened + 1 : 0;
  }

  /** Returns false for the semicolon that ends the statement. */
  private boolean take(char c) {
    if (c == ';' && closer.isEmpty()) {
      if (substance == 0) {
        text.setLength(0);
        opened = 0;
      }
      return substance == 0;
    }
    if (!text.isEmpty() || !(Character.isWhitespace(c) || c == '\uFEFF')) {
      text.append(c);
    }
    if (!closer.isEmpty()) {
      if (text.length() - closer.length() >= opened && endsWith(closer)) {
        closer = "";
        opened = text.length();
      }
    } else if (text.length() - 2 >= opened && (endsWith("--") || endsWith("/*"))) {
      closer = c == '-' ? "\n" : "*/";
      opened = text.length();
      substance--;
    } else if (!text.isEmpty() && !Character.isWhitespace(c)) {
      closer = c == '\'' || c == '"' ? Character.toString(c) : "";
      opened = closer.isEmpty() ? opened : text.length();
      substance++;
    }
    return true;
  }

  private boolean endsWith(String suffix) {
    return text.length() >= suffix.length()
        && text.indexOf(suffix, text.length() - suffix.length()) >= 0;
  }
}
