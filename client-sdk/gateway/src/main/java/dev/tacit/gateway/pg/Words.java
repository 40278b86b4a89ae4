package dev.tacit.gateway.pg;

import dev.tacit.sql.parse.SqlText.Token;

/** Reads a statement that the gateway runs itself, token by token. */
final class Words {
  private final PgSql sql;
  private int next;

  Words(PgSql sql) {
    this.sql = sql;
  }

  boolean atEnd() {
    return next == sql.tokens.size();
  }

  boolean sees(String... choices) {
    return !atEnd() && sql.tokens.get(next).is(choices);
  }

  /** Takes the next token if it is one of these. */
  boolean accept(String... choices) {
    boolean found = sees(choices);
    next += found ? 1 : 0;
    return found;
  }

  void expect(String... choices) {
    if (!accept(choices)) {
      throw error();
    }
  }

  Token take() {
    if (atEnd()) {
      throw error();
    }
    return sql.tokens.get(next++);
  }

  /** The tokens up to the parenthesis that closes one already taken. It takes that too. */
  PgSql enclosed() {
    int first = next;
    for (int depth = 1; depth > 0; ) {
      Token token = take();
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }
    if (next - 1 == first) {
      throw error();
    }
    return sql.part(first, next - 1);
  }

  PgSql rest() {
    if (atEnd()) {
      throw error();
    }
    return sql.part(next, sql.tokens.size());
  }

  void end() {
    if (!atEnd()) {
      throw error();
    }
  }

  private PgException error() {
    return new PgException(
        "42601",
        "The statement has a syntax error "
            + (atEnd() ? "at its end" : "near its word or symbol " + (next + 1))
            + ". Write it as PostgreSQL does.");
  }
}
