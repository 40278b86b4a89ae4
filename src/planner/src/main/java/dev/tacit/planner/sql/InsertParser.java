package dev.tacit.planner.sql;

import dev.tacit.planner.algebra.Expr.Literal;
import dev.tacit.planner.algebra.Typing;
import dev.tacit.planner.change.Change;
import dev.tacit.protocol.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Parses an INSERT and computes its values. */
public final class InsertParser {
  private InsertParser() {}

  public static Change.Insert parse(String sql, List<?> arguments) {
    return Parsed.guarded(() -> read((SqlInsert) Parser.statement(sql), arguments));
  }

  private static Change.Insert read(SqlInsert insert, List<?> arguments) {
    String table = RowSyntax.name(insert.getTargetTable(), "a table");
    List<String> columns = RowSyntax.targets(insert.getTargetColumnList());
    if (insert.getSource().getKind() != SqlKind.VALUES) {
      throw Parser.position(insert.getSource())
          .error(
              ErrorCode.UNSUPPORTED,
              "INSERT takes only VALUES. Run the query first, and insert or load its rows.");
    }
    QueryRewriter rewriter = new QueryRewriter(arguments);
    List<List<Literal>> rows = new ArrayList<>();
    int width = columns.size();
    for (SqlNode row : ((SqlCall) insert.getSource()).getOperandList()) {
      List<SqlNode> values = ((SqlCall) row).getOperandList();
      width = width == 0 ? values.size() : width;
      if (values.size() != width) {
        throw Parser.position(row)
            .error(
                ErrorCode.INVALID_QUERY,
                "Row %d has the wrong number of values. Give %d, one for each column."
                    .formatted(rows.size() + 1, width));
      }
      rows.add(values.stream().map(value -> value(value, rewriter)).toList());
    }
    rewriter.checkArguments();
    return new Change.Insert(table, columns, List.copyOf(rows));
  }

  private static Literal value(SqlNode value, QueryRewriter rewriter) {
    if (value.getKind() == SqlKind.DEFAULT) {
      return Typing.NULL;
    }
    RowSyntax.requireScalar(value);
    return rewriter
        .constant(value)
        .orElseThrow(
            () ->
                Parser.position(value)
                    .error(
                        ErrorCode.INVALID_QUERY,
                        "A value to insert cannot read a column. Write a constant; text takes"
                            + " single quotes."));
  }
}
