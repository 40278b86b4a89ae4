package dev.tacit.jdbc;

import dev.tacit.protocol.plan.Limits;
import dev.tacit.sql.parse.SqlText;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes {@code setMaxRows} a query's LIMIT. That is its row cap, so the reply is no larger than
 * asked for, and more matches are no error.
 */
final class RowLimit {
  /** The parser refuses more parentheses around a query, and each costs a pass here. */
  private static final int DEEPEST = 200;

  private RowLimit() {}

  /** Leaves a query alone if it has a limit, or if {@code rows} is 0 or more than any cap. */
  static String apply(String query, long rows) {
    if (rows == 0 || rows > Limits.ROWS) {
      return query;
    }
    List<SqlText.Token> tokens = SqlText.tokens(query).filter(token -> !token.is(";")).toList();
    for (int level = 0; level < DEEPEST && isParenthesized(tokens); level++) {
      tokens = tokens.subList(1, tokens.size() - 1);
    }
    if (tokens.isEmpty()
        || outermost(tokens).stream().anyMatch(token -> token.is("LIMIT", "FETCH"))) {
      return query;
    }
    int end = tokens.get(tokens.size() - 1).end();
    return query.substring(0, end) + " LIMIT " + rows + query.substring(end);
  }

  private static boolean isParenthesized(List<SqlText.Token> tokens) {
    List<SqlText.Token> outer = outermost(tokens);
    return outer.size() == 2 && outer.get(0).is("(") && outer.get(1).is(")");
  }

  /** Those that are inside no parentheses. */
  private static List<SqlText.Token> outermost(List<SqlText.Token> tokens) {
    List<SqlText.Token> outer = new ArrayList<>();
    int depth = 0;
    for (SqlText.Token token : tokens) {
      depth -= token.is(")") ? 1 : 0;
      if (depth <= 0) {
        outer.add(token);
      }
      depth += token.is("(") ? 1 : 0;
    }
    return outer;
  }
}
