package dev.tacit.sql.parse;

import java.util.List;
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

  private static final Set<String> ROW_CHANGES = Set.of("INSERT", "UPDATE", "DELETE");
  private static final Set<String> DEFINITIONS =
      Set.of("CREATE", "ALTER", "DROP", "TRUNCATE", "COMMENT", "VACUUM", "REFRESH", "TRUST");
  private static final Set<String> CONTROLS =
      Set.of("BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT", "SAVEPOINT", "RELEASE");

  private SqlText() {}

  /** A token as it is written, quotes included, and where it starts. */
  public record Token(String text, int start, boolean constant) {
    public int end() {
      return start + text.length();
    }

    /** What stands between its quotes, or else itself in lower case. */
    public String value() {
      return isQuoted() ? Quoting.value(text, "\\") : text.toLowerCase(Locale.ROOT);
    }

    public boolean isQuoted() {
      Tokens.Kind kind = new Tokens(text).kind();
      return kind == Tokens.Kind.TEXT || kind == Tokens.Kind.QUOTED_NAME;
    }

    /** Whether it is one of these keywords or symbols. */
    public boolean is(String... choices) {
      for (String choice : choices) {
        if (text.equalsIgnoreCase(choice)) {
          return true;
        }
      }
      return false;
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

  public static boolean changesRows(String sql) {
    return ROW_CHANGES.contains(firstWord(sql));
  }

  /** Whether it is about the definition or the storage of a table or a view. */
  public static boolean defines(String sql) {
    return DEFINITIONS.contains(firstWord(sql));
  }

  public static boolean controlsTransaction(String sql) {
    String first = firstWord(sql);
    return CONTROLS.contains(first)
        || (first.equals("SET")
            && tokens(sql).skip(1).limit(1).anyMatch(token -> token.is("TRANSACTION")));
  }

  /** Whether it is a change with RETURNING. */
  public static boolean returnsRows(String sql) {
    return changesRows(sql) && tokens(sql).anyMatch(token -> token.is("RETURNING"));
  }

  /** Whether a query ends in FOR UPDATE or FOR SHARE. Any other FOR stands in parentheses. */
  public static boolean locksRows(String sql) {
    int depth = 0;
    String before = "";
    for (Token token : tokens(sql).toList()) {
      if (depth == 0 && token.is("FOR") && !before.equals(".") && !before.equalsIgnoreCase("AS")) {
        return true;
      }
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      before = token.text;
    }
    return false;
  }

  /** The NULL of IS NULL is none, and nor is an output's number in GROUP BY or ORDER BY. */
  public static boolean hasConstants(String sql) {
    List<Token> tokens = tokens(sql).toList();
    boolean inPlaces = false;
    for (int i = 1; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean place =
          inPlaces
              && token.text().matches("\\d+")
              && (i + 1 == tokens.size()
                  || tokens
                      .get(i + 1)
                      .is(",", ")", ";", "ASC", "DESC", "NULLS", "ORDER", "HAVING"));
      boolean tested =
          token.is("NULL")
              && (tokens.get(i - 1).is("IS")
                  || (i > 1 && tokens.get(i - 2).is("IS") && tokens.get(i - 1).is("NOT")));
      if (!place && !tested && (token.constant() || token.is("TRUE", "FALSE", "NULL", "?"))) {
        return true;
      }
      inPlaces = token.is("BY") || (inPlaces && (place || token.is(",", "ASC", "DESC")));
    }
    return false;
  }

  /** The number of {@code ?} marks. */
  public static int marks(String sql) {
    return (int) tokens(sql).filter(token -> token.is("?")).count();
  }
}
