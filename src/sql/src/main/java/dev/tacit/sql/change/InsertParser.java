package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.secret.QueryRewriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Parses an INSERT and computes its values. */
public final class InsertParser {
  private InsertParser() {}

  /** Gives the statement's rows once for each list of arguments, of which there must be one. */
  public static Change.Insert parse(String sql, List<? extends List<?>> argumentLists) {
    SqlInsert statement = Parsed.guarded(() -> (SqlInsert) Parser.statement(sql));
    List<Change.Insert> parts =
        argumentLists.stream()
            .map(arguments -> Parsed.guarded(() -> read(statement, arguments)))
            .toList();
    return new Change.Insert(
        parts.get(0).table(),
        parts.get(0).columns(),
        parts.stream().flatMap(part -> part.rows().stream()).toList());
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

  /** The type of each {@code ?} that is a whole value. */
  static Map<Integer, DataType> parameters(String sql, Change.Insert insert, Snapshot snapshot) {
    TableInfo table =
        snapshot.find(insert.table()).orElseThrow(() -> TableInfo.unknown(insert.table()));
    SqlInsert statement = (SqlInsert) Parser.statement(sql);
    List<Column> targets =
        insert.columns().isEmpty()
            ? table.columns()
            : insert.columns().stream()
                .map(name -> ModifyParser.column(table, name, Parser.position(statement)))
                .toList();
    Map<Integer, DataType> types = new HashMap<>();
    for (SqlNode row : ((SqlCall) statement.getSource()).getOperandList()) {
      List<SqlNode> values = ((SqlCall) row).getOperandList();
      for (int i = 0; i < Math.min(values.size(), targets.size()); i++) {
        if (values.get(i) instanceof SqlDynamicParam mark) {
          types.put(mark.getIndex(), targets.get(i).type());
        }
      }
    }
    return types;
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
