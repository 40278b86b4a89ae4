package dev.tacit.sql.parse;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.Position;
import dev.tacit.sql.parse.grammar.Grammar;
import dev.tacit.sql.parse.grammar.ParseException;
import dev.tacit.sql.syntax.Definition;
import dev.tacit.sql.syntax.RowStatement;
import dev.tacit.sql.syntax.SettingStatement;
import dev.tacit.sql.syntax.Syntax;
import dev.tacit.sql.syntax.TransactionStatement;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Parses PostgreSQL's SQL into Calcite's tree. The grammar is in src/main/codegen. */
public final class Parser {
  private Parser() {}

  private interface Production<T extends @Nullable Object> {
    T parse(Grammar grammar) throws ParseException;
  }

  /** Parses a query. */
  public static SqlNode parse(String sql) {
    if (SqlText.changesRows(sql)) {
      throw Position.START.error(
          ErrorCode.UNSUPPORTED,
          "Only SELECT can be planned or explained. Run INSERT, UPDATE and DELETE directly, on an"
              + " encrypted table, or use `tacit load`.");
    }
    return run(sql, Grammar::WholeQuery);
  }

  /** Parses an INSERT, an UPDATE or a DELETE. */
  public static RowStatement change(String sql) {
    return run(sql, Grammar::WholeChange);
  }

  /** Parses an expression. */
  public static SqlNode scalar(String sql) {
    return run(sql, Grammar::WholeScalar);
  }

  public static List<Definition> definition(String sql) {
    return run(sql, grammar -> grammar.WholeDefinition(sql));
  }

  /** Empty for another kind of statement. */
  public static Optional<TransactionStatement> transaction(String sql) {
    return SqlText.controlsTransaction(sql)
        ? Optional.of(run(sql, Grammar::WholeTransactionStatement))
        : Optional.empty();
  }

  /** Empty if the first word starts another kind of statement. */
  public static Optional<SettingStatement> setting(String sql) {
    return SqlText.firstWord(sql).matches("SET|RESET|SHOW")
        ? Optional.of(run(sql, Grammar::WholeSettingStatement))
        : Optional.empty();
  }

  private static <T extends @Nullable Object> T run(String sql, Production<T> production) {
    SqlLimit.CHARACTERS.require(sql.length());
    if (SqlText.tokens(sql).allMatch(token -> token.is(";"))) {
      throw Position.START.error(
          ErrorCode.SYNTAX_ERROR, "There is no statement. Give exactly one.");
    }
    Grammar grammar = TokenFeed.grammar(sql);
    try {
      return production.parse(grammar);
    } catch (ParseException e) {
      throw SyntaxErrors.of(e, grammar);
    } catch (StackOverflowError e) {
      throw SqlLimit.NESTING.exceeded();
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
    return Syntax.position(node);
  }
}
