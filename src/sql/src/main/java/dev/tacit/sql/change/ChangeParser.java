package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.parse.Tokens;
import dev.tacit.sql.parse.Tokens.Kind;
import java.util.List;
import java.util.Optional;

/** Sends a statement to its parser: Calcite's if it holds expressions, and otherwise our own. */
final class ChangeParser {
  private ChangeParser() {}

  static Optional<Change> parse(String sql, List<?> arguments) {
    Tokens tokens = new Tokens(sql);
    if (!tokens.at(
        "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP", "VACUUM", "REFRESH", "TRUST")) {
      return Optional.empty();
    }
    if (tokens.at("INSERT")) {
      return Optional.of(batch(sql, List.of(arguments)));
    }
    SqlLimit.CHARACTERS.require(sql.length());
    if (tokens.at("UPDATE", "DELETE")) {
      refuseForeignClauses(tokens);
      return Optional.of(ModifyParser.parse(sql, arguments));
    }
    Change change = new TableParser(tokens).statement();
    if (!arguments.isEmpty()) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "This statement takes no parameters. Run it with no value bound.");
    }
    return Optional.of(change);
  }

  static Change.Insert batch(String sql, List<? extends List<?>> argumentLists) {
    Tokens tokens = new Tokens(sql);
    if (!tokens.at("INSERT") || argumentLists.isEmpty()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "A batch is one INSERT and at least one list of values. Run other statements one by"
              + " one.");
    }
    SqlLimit.CHARACTERS.require(sql.length());
    refuseInsertClauses(tokens);
    return InsertParser.parse(sql, argumentLists);
  }

  private static void refuseInsertClauses(Tokens tokens) {
    while (!tokens.at(Kind.END)) {
      int offset = tokens.offset();
      if (tokens.take("ON", "CONFLICT")) {
        throw tokens.error(
            offset,
            ErrorCode.UNSUPPORTED,
            "ON CONFLICT is not supported, since no key is enforced. Use UPDATE or DELETE, then"
                + " INSERT.");
      }
      refuseReturning(tokens);
      skip(tokens);
    }
  }

  /** To Calcite these clauses of PostgreSQL's are syntax errors, or even aliases. */
  private static void refuseForeignClauses(Tokens tokens) {
    tokens.take("DELETE", "FROM");
    boolean update = tokens.at("UPDATE");
    while (!tokens.at(Kind.END) && !tokens.at(";")) {
      if (tokens.at(update ? "FROM" : "USING")) {
        throw tokens.error(
            ErrorCode.UNSUPPORTED,
            "A change cannot read another table with FROM or USING. Query that table first, and"
                + " bind its values as parameters.");
      }
      refuseReturning(tokens);
      if (!tokens.take("DISTINCT", "FROM")) {
        skip(tokens);
      }
    }
  }

  private static void refuseReturning(Tokens tokens) {
    if (tokens.at("RETURNING")) {
      throw tokens.error(
          ErrorCode.UNSUPPORTED, "RETURNING is not supported. Run a SELECT for the rows.");
    }
  }

  /** Passes one token, or a parenthesis with all that is in it. */
  private static void skip(Tokens tokens) {
    int depth = 0;
    do {
      depth += tokens.at("(") ? 1 : tokens.at(")") ? -1 : 0;
      tokens.next();
    } while (depth > 0 && !tokens.at(Kind.END));
  }
}
