package dev.tacit.sql.secret;

import com.google.common.collect.Sets;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/**
 * Walks the clauses of a query and hands their expressions to a {@link ScalarRewriter}. It leaves
 * the tree that it is given unchanged.
 */
public final class QueryRewriter {
  public static final Set<SqlKind> DIRECTIONS =
      Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  /** Its place among the operands of a SELECT. */
  private static final int WINDOW_CLAUSE = 6;

  private final Terms terms = new Terms();
  private final GrantedNames names = new GrantedNames();
  private final @Nullable List<?> arguments;
  final Function<String, DecisionTree> models;
  // That of the SELECT being rewritten.
  private Context context;

  /** The queries under EXISTS, whose outputs are never computed. */
  private final Set<SqlSelect> unread = Sets.newIdentityHashSet();

  /** The first branches of set operations. */
  private final Set<SqlSelect> leading = Sets.newIdentityHashSet();

  private int expressionDepth;

  private int parameters;
  private int nodes;
  private int depth;
  private int queryDepth;
  private int queries;

  /** With null arguments, rewrites a template: its literals are public and it has {@code $n}. */
  public QueryRewriter(@Nullable List<?> arguments) {
    this(
        arguments,
        name -> {
          throw new TacitException(
              ErrorCode.UNSUPPORTED,
              "PREDICT works in queries, and not in views or changes. Select the rows first.");
        });
  }

  public QueryRewriter(@Nullable List<?> arguments, Function<String, DecisionTree> models) {
    this.arguments = arguments;
    this.models = models;
    this.context = arguments == null ? Context.PUBLIC : Context.SECRET;
    terms.source = arguments == null ? Terms.Source.TEMPLATE : Terms.Source.QUERY;
  }

  /** For the definition of a view. */
  public QueryRewriter inView() {
    terms.source = Terms.Source.VIEW;
    return this;
  }

  /** With every literal as if it stood in PUBLIC(). */
  public QueryRewriter withoutSecrets() {
    context = Context.PUBLIC;
    return inView();
  }

  /** Whether the SELECT being rewritten stands in an expression, and not in FROM or at the top. */
  boolean inExpression() {
    return expressionDepth > 0;
  }

  public Redacted rewrite(SqlNode statement) {
    Redacted whole = rewritePart(statement);
    checkArguments();
    return whole;
  }

  /** For a query that is part of a statement, and so may leave some of its arguments unused. */
  public Redacted rewritePart(SqlNode part) {
    return new Redacted(query(part), terms.secrets(), terms.marks, template());
  }

  /** The value of an expression, unless it reads a column. */
  public Optional<Expr.Literal> constant(SqlNode node) {
    // The budget is for each value: the rows of an INSERT do not multiply one another.
    nodes = 0;
    return new ScalarRewriter(this, terms, SqlNodeList.EMPTY, List.of()).constant(node);
  }

  /** Whether it calls an aggregate, a window function or GENERATE_SERIES. */
  public static boolean readsManyRows(SqlCall call) {
    return AggregateRewriter.takes(call) || AggregateRewriter.name(call).equals("GENERATE_SERIES");
  }

  private void checkArguments() {
    if (arguments != null) {
      checkArguments(parameters, arguments);
    }
  }

  /** Refuses bound values that are left over, or too few. */
  public static void checkArguments(int parameters, List<?> arguments) {
    if (parameters != arguments.size()) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "The statement has "
              + parameters
              + " parameters, and "
              + arguments.size()
              + " values are bound. Bind one value for each ?.");
    }
  }

  /** BETWEEN and CASE copy their operand, so nesting them grows a short query exponentially. */
  void enterNode() {
    Deadline.check();
    SqlLimit.PARTS.require(++nodes);
    SqlLimit.NESTING.require(++depth);
  }

  void leaveNode() {
    depth--;
  }

  SqlIdentifier column(SqlIdentifier name) {
    name.names.forEach(terms::count);
    return names.column(name);
  }

  boolean template() {
    return arguments == null;
  }

  @Nullable Object argument(SqlDynamicParam parameter) {
    if (arguments == null || parameter.getIndex() >= arguments.size()) {
      throw Parser.position(parameter)
          .error(
              ErrorCode.INVALID_PARAMETER,
              "No value is bound to this ?. Bind one, or write the constant in the query; it is"
                  + " hidden either way.");
    }
    parameters = Math.max(parameters, parameter.getIndex() + 1);
    return arguments.get(parameter.getIndex());
  }

  SqlNode subquery(SqlNode node, Context inner) {
    Context outer = context;
    context = inner;
    expressionDepth++;
    SqlNode rewritten = query(node);
    expressionDepth--;
    context = outer;
    return rewritten;
  }

  SqlNode exists(SqlNode node, Context inner) {
    select(node).filter(select -> !select.isDistinct()).ifPresent(unread::add);
    return subquery(node, inner);
  }

  private SqlNode query(SqlNode node) {
    SqlLimit.SUBQUERIES.require(++queries);
    SqlLimit.SUBQUERY_NESTING.require(++queryDepth);
    SqlLimit.JOINED_TABLES.require(GrantedNames.items(from(node)).size());
    SqlNode rewritten = names.within(from(node), () -> clauses(node));
    queryDepth--;
    return rewritten;
  }

  private SqlNode clauses(SqlNode node) {
    SqlOrderBy ordered = node instanceof SqlOrderBy clauses ? clauses : null;
    Optional<SqlSelect> select = select(node);
    ScalarRewriter scalars =
        new ScalarRewriter(
            this,
            terms,
            from(node),
            select.map(SqlSelect::getWindowList).orElse(SqlNodeList.EMPTY));
    SqlNode body = body(ordered == null ? node : ordered.query, scalars);
    SqlNodeList order =
        map(
            ordered == null ? SqlNodeList.EMPTY : ordered.orderList,
            key -> orderItem(key, scalars));
    if (select.isPresent() && !Syntax.distinctOn(select.get()).isEmpty()) {
      // DISTINCT ON becomes a last sort key, the only one that can be a TUPLE.
      List<Terms.Term> keys =
          Syntax.distinctOn(select.get()).stream()
              .map(key -> scalars.rewrite(Outputs.at(select.get(), key), context))
              .toList();
      order.add(terms.tuple(node, keys).node());
    }
    if (ordered == null) {
      return Syntax.query(null, body, order, null, null);
    }
    RowWindow window = new RowWindow(ordered, terms, scalars::constant);
    return context == Context.PUBLIC ? window.shown(body, order) : window.hidden(body, order);
  }

  private static Optional<SqlSelect> select(SqlNode query) {
    if (query instanceof SqlOrderBy ordered) {
      return select(ordered.query);
    } else if (query instanceof SqlWith with) {
      return select(with.body);
    }
    return query instanceof SqlSelect select ? Optional.of(select) : Optional.empty();
  }

  private static SqlNode from(SqlNode query) {
    return select(query).map(SqlSelect::getFrom).orElse(SqlNodeList.EMPTY);
  }

  private SqlNode body(SqlNode node, ScalarRewriter scalars) {
    if (node instanceof SqlWith with) {
      SqlLimit.SUBQUERIES.require(with.withList.size());
      SqlNodeList items = map(with.withList, item -> withItem((SqlWithItem) item));
      return with.getOperator()
          .createCall(with.getParserPosition(), items, body(with.body, scalars));
    } else if (node.isA(SqlKind.SET_QUERY)) {
      select(((SqlCall) node).operand(0))
          .filter(first -> first.getGroup() == null)
          .ifPresent(leading::add);
      return replace(replace((SqlCall) node, 0, this::query), 1, this::query);
    } else if (node.getKind() == SqlKind.VALUES) {
      return values((SqlCall) node, scalars);
    }
    SqlSelect original = (SqlSelect) node;
    SqlSelect select = Syntax.withDistinctOn(SqlNode.clone(original), null);
    select.setOperand(WINDOW_CLAUSE, SqlNodeList.EMPTY);
    if (select.getFrom() != null) {
      select.setFrom(source(select.getFrom()));
    }
    // WHERE comes before the group keys are known, so that it never shares their secrets.
    if (select.getWhere() != null) {
      select.setWhere(scalars.condition(select.getWhere(), context));
    }
    if (select.getGroup() != null) {
      select.setGroupBy(GroupKeys.rewrite(original, scalars, context));
    }
    select.setSelectList(map(select.getSelectList(), item -> output(item, original, scalars)));
    if (select.getHaving() != null) {
      select.setHaving(scalars.condition(select.getHaving(), context));
    }
    return select;
  }

  /** RECURSIVE stands before a whole list, and Calcite wants it only on the items that are. */
  private SqlNode withItem(SqlWithItem item) {
    boolean recursive =
        item.recursive.booleanValue()
            && item.query.getKind() == SqlKind.UNION
            && reads(((SqlCall) item.query).operand(1), item.name);
    return new SqlWithItem(
        item.getParserPosition(),
        item.name,
        item.columnList,
        query(item.query),
        SqlLiteral.createBoolean(recursive, item.getParserPosition()));
  }

  private static boolean reads(@Nullable SqlNode node, SqlIdentifier table) {
    if (node instanceof SqlCall call) {
      return call.getOperandList().stream().anyMatch(operand -> reads(operand, table));
    }
    return node instanceof SqlNodeList list
        ? list.stream().anyMatch(item -> reads(item, table))
        : node instanceof SqlIdentifier && table.getSimple().equalsIgnoreCase(node.toString());
  }

  /** One SELECT whose every output holds a column, so that its rows cost no subqueries. */
  private SqlNode values(SqlCall values, ScalarRewriter scalars) {
    List<List<SqlNode>> rows = values.getOperandList().stream().map(RowRewriter::fields).toList();
    if (rows.stream().map(List::size).distinct().count() > 1) {
      throw Parser.position(values)
          .error(
              ErrorCode.INVALID_QUERY,
              "The rows of VALUES differ in length. Give each one value for each column.");
    }
    SqlLimit.COLUMNS.require(rows.get(0).size());
    List<SqlNode> columns = new ArrayList<>();
    for (int i = 0; i < rows.get(0).size(); i++) {
      int column = i;
      List<SqlNode> cells =
          IntStream.range(0, rows.size())
              .mapToObj(
                  row ->
                      node(
                          scalars.rewrite(rows.get(row).get(column), context),
                          row == 0 && rows.size() > 1))
              .toList();
      columns.add(
          named(
              RowsOperator.call(new RowsOperator.ValuesColumn(), values, cells),
              "column" + (i + 1)));
    }
    return Syntax.select(columns, null, values.getParserPosition());
  }

  private SqlNode output(SqlNode item, SqlSelect select, ScalarRewriter scalars) {
    boolean distinct = select.isDistinct();
    UnaryOperator<SqlNode> rewrite =
        node ->
            distinct
                ? scalars.distinctOutput(node, context)
                : node(
                    terms.reachedIf(!unread.contains(select), () -> scalars.rewrite(node, context)),
                    leading.contains(select));
    if (item.getKind() == SqlKind.AS) {
      return replace((SqlCall) item, 0, rewrite);
    }
    SqlNode value = rewrite.apply(item);
    // Calcite's star cannot read two columns of one name from a subquery.
    return Outputs.name(item)
        .filter(name -> !(value instanceof SqlIdentifier))
        .filter(name -> queryDepth == 1 || Outputs.count(select, name) == 1)
        .map(name -> named(value, name))
        .orElse(value);
  }

  /** The {@code first} value of a united column decides its type. */
  private SqlNode node(Terms.Term value, boolean first) {
    return first ? ChoiceCalls.first(terms, value) : terms.node(value);
  }

  private static SqlNode named(SqlNode value, String name) {
    return Syntax.as(value, new SqlIdentifier(name, value.getParserPosition()), SqlNodeList.EMPTY);
  }

  private SqlNode orderItem(SqlNode item, ScalarRewriter scalars) {
    if (item.isA(DIRECTIONS)) {
      return replace((SqlCall) item, 0, inner -> orderItem(inner, scalars));
    }
    // A number is an ordinal, and a bare name is an output before it is a column.
    return item instanceof SqlIdentifier name
        ? column(name)
        : item instanceof SqlNumericLiteral ? item : scalars.value(item, context);
  }

  private SqlNode source(SqlNode node) {
    if (node instanceof SqlJoin original) {
      SqlJoin join = SqlNode.clone(original);
      join.setLeft(source(join.getLeft()));
      join.setRight(source(join.getRight()));
      if (join.getCondition() != null && !(join.getCondition() instanceof SqlNodeList)) {
        join.setOperand(
            5,
            new ScalarRewriter(this, terms, original, List.of())
                .condition(join.getCondition(), context));
      }
      return join;
    }
    if (node.getKind() == SqlKind.AS || node.getKind() == SqlKind.LATERAL) {
      return replace((SqlCall) node, 0, this::source);
    }
    return node instanceof SqlIdentifier name ? GrantedNames.table(name) : query(node);
  }

  private static SqlCall replace(SqlCall call, int operand, UnaryOperator<SqlNode> rewrite) {
    List<SqlNode> operands = new ArrayList<>(call.getOperandList());
    operands.set(operand, rewrite.apply(operands.get(operand)));
    return call.getOperator().createCall(call.getParserPosition(), operands);
  }

  private static SqlNodeList map(SqlNodeList list, UnaryOperator<SqlNode> rewrite) {
    SqlLimit.COLUMNS.require(list.size());
    return new SqlNodeList(list.stream().map(rewrite).toList(), list.getParserPosition());
  }
}
