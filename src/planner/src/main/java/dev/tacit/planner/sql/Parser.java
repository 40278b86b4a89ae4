package dev.tacit.planner.sql;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.Position;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.jspecify.annotations.Nullable;

/** Calcite's parser, set to PostgreSQL's habits. */
final class Parser {
  private static final SqlParser.Config CONFIG =
      SqlParser.config()
          .withParserFactory(SqlBabelParserImpl.FACTORY)
          .withConformance(SqlConformanceEnum.BABEL)
          .withUnquotedCasing(Casing.TO_LOWER)
          .withIdentifierMaxLength(1024);

  /** Keywords, names and punctuation. Anything else may be a constant, and is not repeated. */
  private static final Pattern SHOWABLE =
      Pattern.compile("^Encountered \"([A-Za-z_]\\w*|[(),.*<>=;]+)[ \"]");

  /** Calcite's parser takes time quadratic in a chain of operators. */
  private static final int MAX_OPERATORS = 5000;

  private static final Pattern OPERATOR =
      Pattern.compile(
          "'[^']*+'|\"[^\"]*+\"|--.*+|([-+*/%<>=|:]|\\b(?i:AND|OR|NOT|IS|IN|LIKE|UNION|JOIN)\\b)");

  private Parser() {}

  /** Parses a query. */
  static SqlNode parse(String sql) {
    SqlNode statement = statement(sql, List.of(sql));
    if (!statement.isA(SqlKind.QUERY)) {
      throw position(statement)
          .error(
              ErrorCode.UNSUPPORTED,
              "Only SELECT can be planned or explained. Run INSERT, UPDATE and DELETE directly, on"
                  + " an encrypted table, or use `tacit load`.");
    }
    return statement;
  }

  /** Parses any statement. {@code pieces} is its text, cut where no chain of operators runs. */
  static SqlNode statement(String sql, List<String> pieces) {
    if (sql.length() > Limits.SQL_CHARACTERS
        || pieces.stream().mapToLong(Parser::operators).map(count -> count * count).sum()
            > (long) MAX_OPERATORS * MAX_OPERATORS) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The SQL has over "
              + Limits.SQL_CHARACTERS
              + " characters or "
              + MAX_OPERATORS
              + " operators. Shorten it, and use IN for long chains of OR.");
    }
    SqlNodeList statements;
    try {
      statements =
          sql.isBlank()
              ? SqlNodeList.EMPTY
              : SqlParser.create(Spelling.respell(sql), CONFIG).parseStmtList();
    } catch (SqlParseException e) {
      if (e.getCause() instanceof StackOverflowError overflow) {
        throw overflow;
      }
      throw position(e.getPos()).error(ErrorCode.SYNTAX_ERROR, describe(e));
    }
    if (statements.size() != 1) {
      throw new Position(1, 1)
          .error(
              ErrorCode.SYNTAX_ERROR,
              "There are " + statements.size() + " statements. Give exactly one.");
    }
    return requireNonNull(statements.get(0));
  }

  private static long operators(String sql) {
    return OPERATOR.matcher(sql).results().filter(match -> match.group(1) != null).count();
  }

  static Position position(SqlNode node) {
    return position(node.getParserPosition());
  }

  private static Position position(@Nullable SqlParserPos pos) {
    return pos == null
        ? new Position(1, 1)
        : new Position(Math.max(1, pos.getLineNum()), Math.max(1, pos.getColumnNum()));
  }

  private static String describe(SqlParseException failure) {
    Matcher token = SHOWABLE.matcher(String.valueOf(failure.getMessage()));
    String cause = token.find() ? "Syntax error near " + token.group(1) : "Syntax error";
    boolean unit =
        failure.getExpectedTokenNames().contains("\"YEARS\"")
            && !failure.getExpectedTokenNames().contains("<IDENTIFIER>");
    return cause
        + (unit
            ? ". An interval takes its unit after the quotes: INTERVAL '90' DAY."
            : ". Check the SQL there; text takes single quotes, and a name that is a keyword takes"
                + " double quotes.");
  }
}
