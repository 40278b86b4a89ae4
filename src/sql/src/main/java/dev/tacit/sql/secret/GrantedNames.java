package dev.tacit.sql.secret;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.sql.parse.Parser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the spellings of a table that another tenant has granted. Its name is {@code
 * owner.table}, dot included. Calcite gets that one name and no schema, since a schema would hide a
 * table that has the owner's name.
 */
final class GrantedNames {
  // The FROM clauses in sight, innermost first.
  private final Deque<SqlNode> scopes = new ArrayDeque<>();

  <T> T within(SqlNode from, Supplier<T> rewrite) {
    scopes.push(from);
    T rewritten = rewrite.get();
    scopes.pop();
    return rewritten;
  }

  static SqlIdentifier table(SqlIdentifier name) {
    return name.names.size() == 2
        ? new SqlIdentifier(String.join(".", name.names), name.getParserPosition())
        : name;
  }

  /** The name by which a FROM item's columns are qualified. */
  static @Nullable String alias(SqlNode item) {
    return SqlValidatorUtil.alias(item instanceof SqlIdentifier name ? table(name) : item);
  }

  /** Gives {@code owner.table.x} and {@code table.x} the table's whole name. */
  SqlIdentifier column(SqlIdentifier name) {
    int size = name.names.size();
    if (size != 2 && size != 3) {
      return name;
    }
    String qualifier = String.join(".", name.names.subList(0, size - 1));
    for (SqlNode from : scopes) {
      List<SqlNode> items = items(from);
      List<String> meant = aliases(items, item -> qualifier.equalsIgnoreCase(alias(item)));
      if (meant.isEmpty()) {
        meant = aliases(items, item -> qualifier.equalsIgnoreCase(withoutOwner(item)));
      } else if (size == 2) {
        return name;
      }
      if (meant.size() > 1) {
        throw Parser.position(name)
            .error(
                ErrorCode.INVALID_QUERY,
                "Table "
                    + qualifier
                    + " is ambiguous. Put its owner's name before it, or give it an alias.");
      } else if (meant.size() == 1) {
        return new SqlIdentifier(
            List.of(meant.get(0), name.names.get(size - 1)), name.getParserPosition());
      }
    }
    return name;
  }

  private static List<String> aliases(List<SqlNode> items, Predicate<SqlNode> wanted) {
    return items.stream().filter(wanted).map(item -> requireNonNull(alias(item))).toList();
  }

  private static @Nullable String withoutOwner(SqlNode item) {
    String alias = item instanceof SqlIdentifier ? alias(item) : null;
    return alias == null ? null : alias.substring(alias.lastIndexOf('.') + 1);
  }

  /** The tables and subqueries that a FROM clause joins. */
  static List<SqlNode> items(SqlNode from) {
    List<SqlNode> items = new ArrayList<>();
    SqlNode left = from;
    while (left instanceof SqlJoin join) {
      items.addAll(items(join.getRight()));
      left = join.getLeft();
    }
    items.add(left);
    return items;
  }
}
