package dev.tacit.sql.parse;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What SQL text shows without a parse. Comments are no tokens. */
public final class SqlText {
  private static final Pattern SIGNS =
      Pattern.compile(
          "(?i)((?:^|[^\\w)\"?\\s]|\\b(?:and|between|else|having|not|on|or|select|then|when|where))"
              + " ?)(?:[-+] ?){1,9}\\?");

  private static final Set<Tokens.Kind> CONSTANTS =
      Set.of(Tokens.Kind.TEXT, Tokens.Kind.NUMBER, Tokens.Kind.UNCLOSED);

  private SqlText() {}

  /** A token as it is written, quotes included, and where it starts. */
  public record Token(String text, int start, boolean constant) {
    public int end() {
      return start + text.length();
    }

    /** Whether it is one of these keywords or symbols. */
    public boolean is(String... choices) {
      return Arrays.stream(choices).anyMatch(text::equalsIgnoreCase);
    }

    @Override
    public String toString() {
      return "Token[at " + start + "]";
    }
  }

  /** Reads on demand. */
  public static Stream<Token> tokens(String sql) {
    Tokens cursor = new Tokens(sql);
    return Stream.generate(
            () -> {
              Token token =
                  new Token(cursor.written(), cursor.offset(), CONSTANTS.contains(cursor.kind()));
              cursor.next();
              return token;
            })
        .takeWhile(token -> !token.text.isEmpty());
  }

  /** The tokens on one line, with a {@code ?} for each constant. */
  public static String masked(Stream<Token> tokens) {
    StringBuilder text = new StringBuilder();
    int end = 0;
    for (Token token : tokens.toList()) {
      text.append(token.start > end && end > 0 ? " " : "");
      text.append(token.constant || token.is("TRUE", "FALSE") ? "?" : token.text);
      end = token.end();
    }
    // A sign is part of its constant.
    return SIGNS.matcher(text).replaceAll("$1?");
  }

  /** The first token in upper case, or the empty text. */
  public static String firstWord(String sql) {
    return new Tokens(sql).written().toUpperCase(Locale.ROOT);
  }

  /** The number of {@code ?} marks. */
  public static int marks(String sql) {
    return (int) tokens(sql).filter(token -> token.is("?")).count();
  }
}
