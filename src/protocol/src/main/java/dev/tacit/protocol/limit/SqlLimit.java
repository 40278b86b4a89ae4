package dev.tacit.protocol.limit;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;

/** The limits on one statement, each with the words that name it. docs/sql.md lists them. */
public enum SqlLimit {
  CHARACTERS(
      Limits.SQL_CHARACTERS,
      "The SQL has over %d characters. Split it into several statements, or use `tacit load`."),
  OPERATORS(5000, "The SQL has over %d operators. Shorten it, and use IN for long chains of OR."),
  GROUPING_SETS(256, "A GROUP BY has over %d grouping sets. Name fewer keys in CUBE."),
  SERIES(1 << 20, "GENERATE_SERIES gives over %d values. Take a nearer end or a longer step."),
  RECURSION(
      100_000,
      "A recursive query has not ended after %d levels. Give it a condition that ends it, or use"
          + " UNION in place of UNION ALL."),
  NAME_PARTS(8, "A name has over %d parts. Put one that holds dots in double quotes."),
  NESTING(
      200,
      "The SQL is nested over %d levels deep, where each operator in a chain such as a + b + c is a"
          + " level. Flatten it, or group a long chain with parentheses."),
  SUBQUERY_NESTING(
      64,
      "The query has subqueries, WITH items or UNIONs over %d levels deep. Flatten it, or group a"
          + " long chain of UNIONs with parentheses."),
  SUBQUERIES(1000, "The query has over %d subqueries once it is expanded. Simplify it."),
  JOINED_TABLES(64, "A FROM clause joins over %d tables. Join fewer."),
  JOINED_COLUMNS(
      10_000,
      "The tables of a FROM clause have over %d columns in all. Join subqueries that select"
          + " fewer."),
  TABLES(256, "The query reads tables over %d times once it is expanded. Simplify it."),
  COLUMNS(1664, "A SELECT, GROUP BY or ORDER BY has over %d columns. Name fewer."),
  ARGUMENTS(100, "A call of a function such as CONCAT has over %d arguments. Give it fewer."),
  LIST_ITEMS(1 << 20, "An IN list has over %d values. Shorten it, or load the values as a table."),
  PARTS(200_000, "The query has over %d parts once it is expanded. Simplify it."),
  EXPRESSION_PARTS(
      50_000, "An expression has over %d parts once its subqueries are inlined. Simplify it."),
  EXPANDED_CHARACTERS(
      1 << 24, "The query has over %d characters once it is expanded. Use shorter constants."),
  WRITTEN_DIGITS(1000, "A number has over %d digits. Use a shorter one."),
  COMPUTED_DIGITS(10_000, "A computed number has over %d digits. Use fewer or smaller factors."),
  JOINED_TEXT(1 << 24, "STRING_AGG gives over %d characters. Join fewer rows, or add DISTINCT."),
  COMPUTED_TEXT(1 << 18, "A computed text could have over %d characters. Build a shorter one.");

  private final int most;
  private final String message;

  SqlLimit(int most, String message) {
    this.most = most;
    this.message = message;
  }

  public int most() {
    return most;
  }

  public void require(long amount) {
    if (amount > most) {
      throw exceeded();
    }
  }

  public TacitException exceeded() {
    return new TacitException(
        ErrorCode.LIMIT_EXCEEDED, message.replace("%d", Integer.toString(most)));
  }
}
