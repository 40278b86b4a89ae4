package dev.tacit.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
/** The little that the driver reads of a statement's text. The SDK parses it. */
final class SqlText {
  /** Comments, quoted text and names, words, and single characters. */
  private static final Pattern TOKEN =
      Pattern.compile("(?<comment>--[^\\r\\n]*+|/\\*.*?(?:\\*/|\\z))|'[^']*+'?|\"[^\"]*+\"?|(?<word>[\\p{L}\\p{M}\\p{N}_$]++)|\\S", Pattern.DOTALL);

  /** {@code depth} counts the parentheses around it. */
  private record Token(String text, boolean word, int depth, int end) {}

  private SqlText() {}

  static int parameters(String sql) {
    return (int) tokens(sql).stream().filter(token -> token.text.equals("?")).count();
  }

  /** The query with a LIMIT, unless it has its own. */
  static String limited(String query, long rows) {
    List<Token> tokens = tokens(query);
    // The whole query may be in parentheses.
    int outermost = tokens.stream().filter(Token::word).mapToInt(Token::depth).min().orElse(0);
    int end = 0;
    for (Token token : tokens) {
      if (token.depth == outermost && (token.text.equalsIgnoreCase("LIMIT") || token.text.equalsIgnoreCase("FETCH"))) {
        return query;
      } else if (token.depth >= outermost && !token.text.equals(";")) {
        end = token.end;
      }
    }
    return end == 0 ? query : query.substring(0, end) + " LIMIT " + rows + query.substring(end);
  }

  private static List<Token> tokens(String sql) {
    List<Token> tokens = new ArrayList<>();
    int depth = 0;
    for (Matcher match = TOKEN.matcher(sql); match.find(); ) {
      if (match.start("comment") < 0) {
        String text = match.group();
        depth -= text.equals(")") ? 1 : 0;
        tokens.add(new Token(text, match.start("word") >= 0, depth, match.end()));
        depth += text.equals("(") ? 1 : 0;
      }
    }
    return tokens;
  }
}
