package dev.tacit.sql.parse;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.Position;
import java.io.IOException;
import java.io.Reader;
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
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.util.SourceStringReader;
import org.apache.calcite.util.Static;
import org.jspecify.annotations.Nullable;

/** Calcite's parser, set to PostgreSQL's habits. */
public final class Parser {
  private static final SqlParser.Config CONFIG =
      SqlParser.config()
          .withParserFactory(SqlBabelParserImpl.FACTORY)
          .withConformance(
              new SqlDelegatingConformance(SqlConformanceEnum.BABEL) {
                /** To PostgreSQL, a name and then a text are a constant of that type. */
                @Override
                public boolean allowCharLiteralAlias() {
                  return false;
                }
              })
          .withUnquotedCasing(Casing.TO_LOWER)
          .withIdentifierMaxLength(1024);

  /** Keywords, names and punctuation. Anything else may be a constant, and is not repeated. */
  private static final Pattern SHOWABLE =
      Pattern.compile("^Encountered \"([A-Za-z_]\\w*|[(),.*<>=;]+)[ \"]");

  private Parser() {}

  /** Parses a query. */
  public static SqlNode parse(String sql) {
    SqlNode statement = statement(sql);
    if (!statement.isA(SqlKind.QUERY)) {
      throw position(statement)
          .error(
              ErrorCode.UNSUPPORTED,
              "Only SELECT can be planned or explained. Run INSERT, UPDATE and DELETE directly, on"
                  + " an encrypted table, or use `tacit load`.");
    }
    return statement;
  }

  /** Parses any statement. */
  public static SqlNode statement(String sql) {
    SqlLimit.CHARACTERS.require(sql.length());
    SqlNodeList statements = sql.isBlank() ? SqlNodeList.EMPTY : statements(Spelling.respell(sql));
    if (statements.size() != 1) {
      throw new Position(1, 1)
          .error(
              ErrorCode.SYNTAX_ERROR,
              "There are " + statements.size() + " statements. Give exactly one.");
    }
    return requireNonNull(statements.get(0));
  }

  private static SqlNodeList statements(String sql) {
    TextLimits.check(sql);
    // The parser has no hook but its reader, which it comes to every few thousand characters.
    Reader timed =
        new SourceStringReader(sql) {
          @Override
          public int read(char[] buffer, int offset, int length) throws IOException {
            Deadline.check();
            return super.read(buffer, offset, length);
          }
        };
    try {
      return SqlParser.create(timed, CONFIG).parseStmtList();
    } catch (SqlParseException e) {
      rethrowLimit(e);
      throw position(e.getPos()).error(ErrorCode.SYNTAX_ERROR, describe(e));
    }
  }

  /** Calcite wraps whatever is thrown inside it. */
  public static void rethrowLimit(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof StackOverflowError) {
        throw SqlLimit.NESTING.exceeded();
      } else if (cause instanceof TacitException known
          && known.code() == ErrorCode.LIMIT_EXCEEDED) {
        throw known;
      }
    }
  }

  public static Position position(SqlNode node) {
    return position(node.getParserPosition());
  }

  private static Position position(@Nullable SqlParserPos pos) {
    return pos == null
        ? new Position(1, 1)
        : new Position(Math.max(1, pos.getLineNum()), Math.max(1, pos.getColumnNum()));
  }

  private static String describe(SqlParseException failure) {
    if (Static.RESOURCE.charLiteralAliasNotValid().str().equals(failure.getMessage())) {
      return "Syntax error: a text cannot follow here. Put an operator before it, or write an alias"
          + " in double quotes.";
    }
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
