package dev.tacit.sql.parse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's tokens, read on demand. Any text has some, and a comment is none. */
final class Tokens {
  /** It has a group for each kind, in their order, and one for a dollar quote's tag. */
  private static final Pattern TOKEN =
      Pattern.compile(
          """
            ([eE]'(?:[^'\\\\]++|\\\\.|'')*+'
              | (?:[uU]&|[nNbBxX])?(?:'[^']*+')++(?!')
              | (?<tag>\\$(?:[\\p{Alpha}_\\P{ASCII}][\\w\\P{ASCII}]*+)?\\$).*?\\k<tag>)
          | ((?:[uU]&)?(?:"[^"]*+")++)
          | ((?:[eE]|[uU]&)?['"].*+ | /\\*.*+ | \\$(?!\\d)[\\w\\P{ASCII}]*+\\$.*+)
          | ([\\p{Alpha}_\\P{ASCII}][\\w$\\P{ASCII}]*+)
          | ((?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)
          | (.)
          | (\\z)
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private static final int[] GROUPS = {1, 3, 4, 5, 6, 7, 8};
  private static final Pattern GAP = Pattern.compile("(?:[\\s\\p{Z}\\uFEFF]++|--[^\\r\\n]*+)*+");
  private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

  enum Kind {
    TEXT,
    QUOTED_NAME,
    /** A text, a name or a comment that is never closed, up to the end. */
    UNCLOSED,
    WORD,
    NUMBER,
    /** One character. */
    SYMBOL,
    END
  }

  private final String sql;
  private final Matcher matcher;
  private final Matcher gap;
  private Kind kind = Kind.END;
  private String token = "";
  private int start;

  Tokens(String sql) {
    this.sql = sql;
    this.matcher = TOKEN.matcher(sql);
    this.gap = GAP.matcher(sql);
    read(0);
  }

  private void read(int from) {
    start = afterGap(from);
    if (!matcher.region(start, sql.length()).lookingAt()) {
      throw new IllegalStateException("every character starts a token");
    }
    int index = 0;
    while (matcher.start(GROUPS[index]) < 0) {
      index++;
    }
    kind = Kind.values()[index];
    token = matcher.group();
  }

  private int afterGap(int from) {
    int at = from;
    while (gap.region(at, sql.length()).lookingAt() && sql.startsWith("/*", gap.end())) {
      int comment = gap.end();
      Matcher mark = COMMENT_MARK.matcher(sql).region(comment + 2, sql.length());
      for (int depth = 1; depth > 0; depth += sql.charAt(mark.start()) == '/' ? 1 : -1) {
        if (!mark.find()) {
          return comment;
        }
      }
      at = mark.end();
    }
    return gap.end();
  }

  Kind kind() {
    return kind;
  }

  /** The next token as it is written. */
  String written() {
    return token;
  }

  /** Where the next token starts. */
  int offset() {
    return start;
  }

  /** Takes the next token. */
  String next() {
    String taken = token;
    read(start + token.length());
    return taken;
  }
}
