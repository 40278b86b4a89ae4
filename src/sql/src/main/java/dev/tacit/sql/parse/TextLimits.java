package dev.tacit.sql.parse;

import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.parse.grammar.GrammarConstants;
import dev.tacit.sql.parse.grammar.Token;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses text whose tree would be too deep to walk, or a number too long to read. */
final class TextLimits {
  private static final Set<String> WORD_OPERATORS =
      Set.of(
          "AND",
          "OR",
          "NOT",
          "IS",
          "ISNULL",
          "NOTNULL",
          "ZONE",
          "UNION",
          "INTERSECT",
          "EXCEPT",
          "JOIN");

  /** The sign, point and exponent of a number. */
  private static final int NUMBER_MARKS = 10;

  private int depth;
  private int operators;
  private @Nullable Boolean insert;

  void read(Token token) {
    if (token.kind == GrammarConstants.QUOTED_STRING || token.image.isEmpty()) {
      return;
    }
    String word = token.image.toUpperCase(Locale.ROOT);
    insert = insert == null ? word.equals("INSERT") : insert;
    switch (word) {
      case "(", "[" -> SqlLimit.NESTING.require(++depth);
      case ")", "]" -> depth--;
      // No chain of operators spans two rows.
      case "," -> operators = insert && depth == 0 ? 0 : operators;
      default -> {}
    }
    if (WORD_OPERATORS.contains(word) || "-+*/%<>=!|[:^~".indexOf(word.charAt(0)) >= 0) {
      SqlLimit.OPERATORS.require(++operators);
    }
    if (Character.isDigit(word.charAt(0)) || word.charAt(0) == '.') {
      SqlLimit.WRITTEN_DIGITS.require(word.length() - NUMBER_MARKS);
      if (word.indexOf('E') >= 0 && word.matches(".*E[+-]?0*+\\d{5,}")) {
        throw SqlLimit.WRITTEN_DIGITS.exceeded();
      }
    }
  }
}
