package dev.tacit.sql.change;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.ComparedTypes;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.algebra.TypeLeaks;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.secret.QueryRewriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlDelete;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Reads an UPDATE or DELETE as the SELECT of its assigned values, from the rows that it changes.
 */
public final class ModifyParser {
  private final String table;
  private final List<String> targets;
  private final List<Position> positions;
  private final Parsed select;

  private ModifyParser(SqlUpdate update, List<?> arguments) {
    table = RowSyntax.name(update.getTargetTable(), "a table");
    targets = RowSyntax.targets(update.getTargetColumnList());
    positions = update.getTargetColumnList().stream().map(Parser::position).toList();
    select = new Parsed(new QueryRewriter(arguments).rewrite(select(update)));
  }

  public static Change.Modify parse(String sql, List<?> arguments) {
    List<?> bound = new ArrayList<>(arguments);
    // Resolving uses a tree up, so each resolution parses its own.
    return new Change.Modify(
        read(sql, bound).table, snapshot -> read(sql, bound).resolve(snapshot));
  }

  /** The type of each {@code ?} that is compared with a column or assigned to one. */
  static Map<Integer, DataType> parameters(String sql, List<?> arguments, Snapshot snapshot) {
    ModifyParser parser = read(sql, arguments);
    Block rows = parser.select.resolve(snapshot).block();
    TableInfo info = ((Block.Stored) rows.from()).table();
    Map<Integer, DataType> types = new HashMap<>(ComparedTypes.in(rows.walk()).types());
    for (int i = 0; i < parser.targets.size(); i++) {
      if (rows.outputs().get(i) instanceof Expr.Hidden value) {
        types.put(
            value.secret(), column(info, parser.targets.get(i), parser.positions.get(i)).type());
      }
    }
    return parser.select.marks.types(types);
  }

  private static ModifyParser read(String sql, List<?> arguments) {
    return Parsed.guarded(() -> new ModifyParser(asUpdate(Parser.statement(sql)), arguments));
  }

  private static SqlUpdate asUpdate(SqlNode statement) {
    return statement instanceof SqlDelete delete
        ? new SqlUpdate(
            delete.getParserPosition(),
            delete.getTargetTable(),
            SqlNodeList.EMPTY,
            SqlNodeList.EMPTY,
            delete.getCondition(),
            null,
            delete.getAlias())
        : (SqlUpdate) statement;
  }

  private static SqlSelect select(SqlUpdate update) {
    SqlParserPos pos = update.getParserPosition();
    SqlNodeList values = new SqlNodeList(pos);
    for (SqlNode value : update.getSourceExpressionList()) {
      RowSyntax.requireScalar(value);
      values.add(value);
    }
    if (values.isEmpty()) {
      values.add(SqlLiteral.createExactNumeric("1", pos));
    }
    SqlNode where = update.getCondition();
    if (where != null) {
      RowSyntax.requireScalar(where);
    }
    SqlNode from =
        update.getAlias() == null
            ? update.getTargetTable()
            : SqlStdOperatorTable.AS.createCall(pos, update.getTargetTable(), update.getAlias());
    return new SqlSelect(
        pos, null, values, from, where, null, null, null, null, null, null, null, null);
  }

  private RowChange resolve(Snapshot snapshot) {
    Block rows = select.resolve(snapshot).block();
    TypeLeaks.refuse(rows);
    List<Secret> secrets = ComparedTypes.in(rows.walk()).bind(select.secrets());
    TableInfo info = ((Block.Stored) rows.from()).table();
    Map<String, Expr> assignments = new LinkedHashMap<>();
    for (int i = 0; i < targets.size(); i++) {
      Column column = column(info, targets.get(i), positions.get(i));
      Expr value = rows.outputs().get(i);
      assignments.put(
          column.name(), positions.get(i).locate(() -> checked(value, column, secrets)));
    }
    return new RowChange(
        rows.where(), Collections.unmodifiableMap(assignments), List.copyOf(secrets));
  }

  static Column column(TableInfo table, String name, Position position) {
    return table.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                position.error(
                    ErrorCode.UNKNOWN_COLUMN,
                    "Table " + table.name() + " has no column " + name + ". Check its spelling."));
  }

  /** A value that cannot suit its column is refused now, whether or not a row will match. */
  private static Expr checked(Expr value, Column column, List<Secret> secrets) {
    if (value.constant()) {
      Assignment.convert(new Evaluator(secrets).evaluate(value, List.of()), value.type(), column);
    } else {
      Assignment.check(value.type(), column);
    }
    return value;
  }
}
