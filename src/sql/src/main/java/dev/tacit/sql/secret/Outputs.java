package dev.tacit.sql.secret;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.sql.parse.Parser;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;

/** The names and places of a SELECT's outputs, as they are written. */
final class Outputs {
  private Outputs() {}

  /** The output that a number or an alias stands for. A star hides the places after it. */
  static Optional<SqlNode> named(SqlSelect select, SqlNode key) {
    int ordinal = 0;
    for (SqlNode item : select.getSelectList()) {
      SqlCall aliased = item.getKind() == SqlKind.AS ? (SqlCall) item : null;
      ordinal = item instanceof SqlIdentifier all && all.isStar() ? Integer.MIN_VALUE : ordinal + 1;
      String name = name(item).orElse("");
      if (key instanceof SqlNumericLiteral number
          ? ordinal > 0 && number.toValue().equals(Integer.toString(ordinal))
          : key instanceof SqlIdentifier && name.equalsIgnoreCase(key.toString())) {
        return Optional.of(aliased == null ? item : aliased.operand(0));
      }
    }
    return Optional.empty();
  }

  /** The same, or the key itself if it is no number and no alias. */
  static SqlNode at(SqlSelect select, SqlNode key) {
    Optional<SqlNode> output = named(select, key);
    if (output.isEmpty() && key instanceof SqlNumericLiteral) {
      throw Parser.position(key)
          .error(
              ErrorCode.INVALID_QUERY,
              "No output before a * has this place. Write the column's name.");
    }
    return output.orElse(key);
  }

  /**
   * The place of the output that a key repeats, or else the key. Each constant is a secret of its
   * own, so one that is written again would not be that output.
   */
  static SqlNode asPlace(SqlSelect select, SqlNode key) {
    if (key instanceof SqlNumericLiteral) {
      SqlNode output = at(select, key);
      return output instanceof SqlIdentifier ? output : key;
    }
    for (int place = 1; key instanceof SqlCall && place <= select.getSelectList().size(); place++) {
      SqlNode number = SqlLiteral.createExactNumeric("" + place, key.getParserPosition());
      if (named(select, number)
          .filter(output -> output.equalsDeep(key, Litmus.IGNORE))
          .isPresent()) {
        return number;
      }
    }
    return key;
  }

  /** How many outputs have that name. */
  static long count(SqlSelect select, String name) {
    return select.getSelectList().stream()
        .filter(item -> name.equalsIgnoreCase(name(item).orElse("")))
        .count();
  }

  /** What PostgreSQL calls an output, where that is not ?column?. */
  static Optional<String> name(SqlNode value) {
    if (value instanceof SqlIdentifier column) {
      return column.isStar() ? Optional.empty() : Optional.of(Util.last(column.names));
    } else if (value instanceof SqlSelect subquery) {
      return name(requireNonNull(subquery.getSelectList().get(0)));
    } else if (!(value instanceof SqlCall call)) {
      return Optional.empty();
    } else if (call.getKind() == SqlKind.AS) {
      return name(call.operand(1));
    } else {
      String name = AggregateRewriter.name(call).toLowerCase(Locale.ROOT);
      if (call.getKind() == SqlKind.CAST
          || (name.matches("public|secret") && call.operandCount() == 1)) {
        return name(call.operand(0));
      }
      boolean function = call.getKind() == SqlKind.OTHER_FUNCTION || AggregateRewriter.takes(call);
      return Optional.of(name).filter(word -> function && word.matches("\\w+"));
    }
  }
}
