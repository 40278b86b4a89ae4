package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.QueryRewriter;
import dev.tacit.sql.secret.ScalarRewriter;
import dev.tacit.sql.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The rules that INSERT, UPDATE and DELETE share. */
final class RowSyntax {
  private RowSyntax() {}

  static String name(SqlNode node, String what) {
    if (node instanceof SqlIdentifier name && Syntax.withoutSchema(name).isSimple()) {
      return Util.last(name.names);
    }
    throw Parser.position(node)
        .error(ErrorCode.SYNTAX_ERROR, "Syntax error. Write the name of " + what + " alone here.");
  }

  /** The columns that get values. */
  static List<String> targets(@Nullable SqlNodeList columns) {
    List<String> names = new ArrayList<>();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlNode column : columns == null ? SqlNodeList.EMPTY : columns) {
      String name = name(column, "a column");
      if (!seen.add(name)) {
        throw Parser.position(column)
            .error(
                ErrorCode.INVALID_QUERY,
                "Column " + name + " is assigned twice. Give it one value.");
      }
      names.add(name);
    }
    return List.copyOf(names);
  }

  /** Refuses an expression that needs more than one row's columns. */
  static void requireScalar(SqlNode expression) {
    expression.accept(
        new SqlBasicVisitor<Void>() {
          @Override
          public Void visit(SqlCall call) {
            if (call.isA(SqlKind.QUERY) || QueryRewriter.readsManyRows(call)) {
              throw Parser.position(call)
                  .error(
                      ErrorCode.UNSUPPORTED,
                      "A change cannot hold a subquery, an aggregate or a window. Run that as a"
                          + " query first, and bind its result as a parameter.");
            }
            return super.visit(call);
          }

          @Override
          public Void visit(SqlIdentifier name) {
            if (name.isStar()) {
              throw ScalarRewriter.unsupported(name, "A whole row as a value", "Name a column.");
            }
            return super.visit(name);
          }
        });
  }
}
