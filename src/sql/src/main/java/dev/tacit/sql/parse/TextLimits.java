package dev.tacit.sql.parse;

import dev.tacit.protocol.limit.SqlLimit;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl.LexicalState;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants;
import org.apache.calcite.sql.parser.babel.Token;
import org.apache.calcite.sql.parser.babel.TokenMgrError;

/**
 * Refuses text on which Calcite's parser would run long or deep. It reads with Calcite's own lexer,
 * so no trick with quotes or comments can hide anything from it.
 */
final class TextLimits {
  private static final Set<String> WORD_OPERATORS =
      Set.of("AND", "OR", "NOT", "IS", "IN", "LIKE", "ILIKE", "BETWEEN", "UNION", "JOIN");

  /** The sign, point and exponent of a number. */
  private static final int NUMBER_MARKS = 10;

  // For each open parenthesis, bracket or CASE, the length of the run that it interrupts.
  private final Deque<Integer> runs = new ArrayDeque<>();
  private int run;
  private int nameParts;
  private long operators;
  private long earlierRowsWork;
  private boolean insert;
  private String previous = "";

  private TextLimits() {}

  static void check(String sql) {
    SqlBabelParserImpl lexer = new SqlBabelParserImpl(new StringReader(sql));
    lexer.switchTo(LexicalState.DQID);
    TextLimits limits = new TextLimits();
    try {
      for (Token token = lexer.getNextToken();
          token.kind != SqlBabelParserImplConstants.EOF;
          token = lexer.getNextToken()) {
        limits.read(token);
      }
    } catch (TokenMgrError unreadable) {
      // The parser stops at the same place, and says where it is.
    }
  }

  private void read(Token token) {
    String word = token.image.toUpperCase(Locale.ROOT);
    insert |= previous.isEmpty() && word.equals("INSERT");
    SqlLimit.RUN.require(++run);
    nameParts = word.equals(".") ? nameParts : previous.equals(".") ? nameParts + 1 : 1;
    SqlLimit.NAME_PARTS.require(nameParts);
    switch (word) {
      case "(", "[", "CASE" -> {
        runs.push(run);
        run = 0;
        SqlLimit.NESTING.require(runs.size());
      }
      case ")", "]", "END" -> run = runs.isEmpty() ? run : runs.pop();
      case "," -> {
        run = 0;
        if (insert && runs.isEmpty()) {
          earlierRowsWork += operators * operators;
          operators = 0;
        }
      }
      default -> {}
    }
    if (WORD_OPERATORS.contains(word) || "-+*/%<>=!|[".indexOf(word.charAt(0)) >= 0) {
      // The parser's time is quadratic in a chain of operators, and no chain spans two rows.
      operators++;
      SqlLimit.OPERATORS.require(
          (long) Math.ceil(Math.sqrt((double) earlierRowsWork + (double) operators * operators)));
    }
    // It is also quadratic in the digits of a number, and linear in its exponent.
    if (token.kind == SqlBabelParserImplConstants.QUOTED_STRING && previous.equals("DECIMAL")) {
      requireShort(word.substring(1, word.length() - 1).strip());
    } else if (token.kind == SqlBabelParserImplConstants.UNSIGNED_INTEGER_LITERAL
        || token.kind == SqlBabelParserImplConstants.DECIMAL_NUMERIC_LITERAL
        || token.kind == SqlBabelParserImplConstants.APPROX_NUMERIC_LITERAL) {
      requireShort(word);
    }
    previous = word;
  }

  private static void requireShort(String number) {
    SqlLimit.WRITTEN_DIGITS.require(number.length() - NUMBER_MARKS);
    if (number.indexOf('E') >= 0 && number.matches(".*E[+-]?0*+\\d{5,}")) {
      throw SqlLimit.WRITTEN_DIGITS.exceeded();
    }
  }
}
