package dev.tacit.sql.change;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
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
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.parse.SqlText;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.secret.QueryRewriter;
import dev.tacit.sql.secret.ScalarRewriter;
import dev.tacit.sql.syntax.RowStatement;
import dev.tacit.sql.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** An INSERT, UPDATE or DELETE with its arguments, and the rules that the three share. */
final class RowSyntax {
  /** To look at. Resolving uses a tree up, so each {@link #query} parses its own. */
  final RowStatement statement;

  final String table;
  final List<?> arguments;
  final String sql;
  private final int marks;

  RowSyntax(String sql, List<?> arguments) {
    this(sql, Parsed.guarded(() -> Parser.change(sql)), SqlText.marks(sql), arguments);
  }

  private RowSyntax(String sql, RowStatement statement, int marks, List<?> arguments) {
    QueryRewriter.checkArguments(marks, arguments);
    this.sql = sql;
    this.statement = statement;
    this.marks = marks;
    this.table = name(statement.table, "a table");
    this.arguments = new ArrayList<>(arguments);
  }

  RowSyntax with(List<?> others) {
    return new RowSyntax(sql, statement, marks, others);
  }

  boolean inserts() {
    return SqlText.firstWord(sql).equals("INSERT");
  }

  /** A query that is made of the statement's parts. */
  Parsed query(Function<RowStatement, SqlNode> make) {
    return Parsed.part(() -> make.apply(Parser.change(sql)), arguments);
  }

  /**
   * The SELECT of some outputs and then of the values that SET assigns, from the rows that the
   * statement changes.
   *
   * @param defaults gives the SQL of a column's DEFAULT
   */
  static SqlSelect select(
      RowStatement change,
      List<SqlNode> first,
      @Nullable SqlNode others,
      UnaryOperator<String> defaults) {
    SqlParserPos pos = change.table.getParserPosition();
    List<SqlNode> outputs = new ArrayList<>(first);
    for (int i = 0; i < change.values.size(); i++) {
      SqlNode value = change.values.get(i);
      requireOneRow(value);
      outputs.add(
          value.getKind() == SqlKind.DEFAULT
              ? Parser.scalar(defaults.apply(name(change.targets.get(i), "a column")))
              : value);
    }
    if (outputs.isEmpty()) {
      outputs.add(SqlLiteral.createExactNumeric("1", pos));
    }
    SqlSelect select =
        Syntax.select(
            outputs,
            others == null
                ? change.target()
                : Syntax.join(change.target(), false, JoinType.COMMA.symbol(pos), others, null),
            pos);
    if (change.where != null) {
      requireOneRow(change.where);
      select.setWhere(change.where);
    }
    return select;
  }

  /**
   * The columns that SET assigns. A value that cannot suit its column is refused, whether or not a
   * row will match.
   */
  List<Column> assigned(
      TableInfo info, List<Expr> values, List<Secret> secrets, Consumer<TacitException> refused) {
    List<String> names = targets(statement.targets);
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Position position = Parser.position(statement.targets.get(i));
      Column column = column(info, names.get(i), position);
      Expr value = values.get(i);
      columns.add(column);
      try {
        position.locate(
            () -> {
              if (value.constant()) {
                Assignment.convert(
                    new Evaluator(secrets).evaluate(value, List.of()), value.type(), column);
              } else {
                Assignment.check(value.type(), column);
              }
              return column;
            });
      } catch (TacitException e) {
        if (!value.constant()) {
          throw e;
        }
        refused.accept(e);
      }
    }
    return columns;
  }

  /**
   * The type of each {@code ?} of a {@link #select} that is compared with a column or assigned to
   * one.
   */
  Map<Integer, DataType> parameters(Parsed select, Snapshot snapshot) {
    Block rows = select.resolve(snapshot).block();
    TableInfo info = snapshot.require(table);
    Map<Integer, DataType> types = new HashMap<>(ComparedTypes.in(rows.walk()).types());
    List<String> names = targets(statement.targets);
    for (int i = 0; i < names.size(); i++) {
      if (rows.outputs().get(i) instanceof Expr.Hidden value) {
        types.put(
            value.secret(),
            column(info, names.get(i), Parser.position(statement.targets.get(i))).type());
      }
    }
    return select.marks.types(types);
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

  static String name(SqlNode node, String what) {
    if (node instanceof SqlIdentifier name && Syntax.withoutSchema(name).isSimple()) {
      return Util.last(name.names);
    }
    throw Parser.position(node)
        .error(ErrorCode.SYNTAX_ERROR, "Syntax error. Write the name of " + what + " alone here.");
  }

  /** The columns that get values. */
  static List<String> targets(SqlNodeList columns) {
    List<String> names = new ArrayList<>();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlNode column : columns) {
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

  static boolean holdsQuery(SqlNode expression) {
    return outsideQueries(expression).anyMatch(part -> part.isA(SqlKind.QUERY));
  }

  /** Refuses an expression that needs more than one row's columns. */
  static void requireScalar(SqlNode expression) {
    requireOneRow(expression);
    if (holdsQuery(expression)) {
      throw Parser.position(expression)
          .error(
              ErrorCode.UNSUPPORTED,
              "A subquery cannot stand in RETURNING, ON CONFLICT, CHECK or DEFAULT. Run it as a"
                  + " query, and bind its result as a parameter.");
    }
  }

  private static void requireOneRow(SqlNode expression) {
    outsideQueries(expression)
        .forEach(
            part -> {
              if (part instanceof SqlCall call && QueryRewriter.readsManyRows(call)) {
                throw Parser.position(call)
                    .error(
                        ErrorCode.UNSUPPORTED,
                        "A change cannot hold an aggregate or a window of its own. Put that in a"
                            + " subquery.");
              } else if (part instanceof SqlIdentifier name && name.isStar()) {
                throw ScalarRewriter.unsupported(name, "A whole row as a value", "Name a column.");
              }
            });
  }

  /** The parts of an expression, down to its subqueries. */
  private static Stream<SqlNode> outsideQueries(SqlNode expression) {
    return Streams.stream(
        Traverser.<SqlNode>forTree(
                node ->
                    Iterables.filter(
                        node instanceof SqlNodeList list
                            ? list
                            : node instanceof SqlCall call && !call.isA(SqlKind.QUERY)
                                ? call.getOperandList()
                                : List.of(),
                        Objects::nonNull))
            .depthFirstPreOrder(expression));
  }
}
