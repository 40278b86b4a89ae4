package dev.tacit.sql.change;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.secret.QueryRewriter;
import dev.tacit.sql.syntax.RowStatement;
import dev.tacit.sql.syntax.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/**
 * Parses INSERTs and computes their values. One with parameters that comes again is parsed once. It
 * is thread-safe.
 */
public final class InsertParser {
  private static final int KEPT_CHARACTERS = 100_000;

  /** Without its arguments. One thread at a time has it. */
  private final AtomicReference<@Nullable RowSyntax> last = new AtomicReference<>();

  /** Gives the statement once for each list of arguments. */
  public List<Insert> parse(String sql, List<? extends List<?>> argumentLists) {
    if (!SqlText.firstWord(sql).equals("INSERT") || argumentLists.isEmpty()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "A batch is one INSERT and at least one list of values. Run other statements one by"
              + " one.");
    }
    RowSyntax kept = last.getAndSet(null);
    RowSyntax syntax =
        kept != null && kept.sql.equals(sql) ? kept : new RowSyntax(sql, argumentLists.get(0));
    List<Insert> inserts =
        argumentLists.stream()
            .map(arguments -> Parsed.guarded(() -> read(syntax.with(arguments))))
            .toList();
    if (!syntax.arguments.isEmpty() && sql.length() <= KEPT_CHARACTERS) {
      last.set(syntax.with(Collections.nCopies(syntax.arguments.size(), null)));
    }
    return inserts;
  }

  private static Insert read(RowSyntax syntax) {
    RowStatement insert = syntax.statement;
    List<String> columns = RowSyntax.targets(insert.columns);
    List<List<SqlNode>> written = listed(insert);
    List<List<Expr.@Nullable Literal>> rows = new ArrayList<>();
    boolean queries =
        written.isEmpty() || written.stream().flatMap(List::stream).anyMatch(RowSyntax::holdsQuery);
    QueryRewriter rewriter = new QueryRewriter(syntax.arguments);
    for (List<SqlNode> row : written) {
      int width = columns.isEmpty() ? written.get(0).size() : columns.size();
      if (row.size() != width) {
        throw Parser.position(
                insert.source == null
                    ? insert.table
                    : ((SqlCall) insert.source).operand(rows.size()))
            .error(
                ErrorCode.INVALID_QUERY,
                "Row %d has the wrong number of values. Give %d, one for each column."
                    .formatted(rows.size() + 1, width));
      }
      rows.add(
          queries
              ? List.of()
              : row.stream().<Expr.@Nullable Literal>map(value -> value(value, rewriter)).toList());
    }
    return new Insert(
        syntax.table,
        columns,
        rows,
        queries ? () -> syntax.query(InsertParser::source) : null,
        insert.overriding,
        insert.onConflict ? new OnConflict(syntax) : null,
        Returning.of(syntax));
  }

  /** The rows of its VALUES; none if it has a query instead. */
  private static List<List<SqlNode>> listed(RowStatement insert) {
    if (insert.source == null) {
      return List.of(List.of());
    }
    return insert.source.getKind() != SqlKind.VALUES
        ? List.of()
        : ((SqlCall) insert.source)
            .getOperandList().stream().map(row -> ((SqlCall) row).getOperandList()).toList();
  }

  private static SqlNode source(RowStatement insert) {
    List<List<SqlNode>> rows = listed(insert);
    SqlNode source = requireNonNull(insert.source);
    return rows.size() == 1 ? Syntax.select(rows.get(0), null, source.getParserPosition()) : source;
  }

  /** The type of each {@code ?} that is a whole value. */
  static Map<Integer, DataType> parameters(String sql, Insert insert, TableInfo table) {
    RowStatement statement = Parser.change(sql);
    List<Column> targets =
        insert.columns().isEmpty()
            ? table.columns()
            : insert.columns().stream()
                .map(name -> RowSyntax.column(table, name, Parser.position(statement.table)))
                .toList();
    Map<Integer, DataType> types = new HashMap<>();
    for (List<SqlNode> values :
        statement.source instanceof SqlSelect select
            ? List.<List<SqlNode>>of(select.getSelectList())
            : listed(statement)) {
      for (int i = 0; i < Math.min(values.size(), targets.size()); i++) {
        if (values.get(i) instanceof SqlDynamicParam mark) {
          types.put(mark.getIndex(), targets.get(i).type());
        }
      }
    }
    return types;
  }

  private static Expr.@Nullable Literal value(SqlNode value, QueryRewriter rewriter) {
    return value.getKind() == SqlKind.DEFAULT ? null : Defaults.constant(value, rewriter);
  }
}
