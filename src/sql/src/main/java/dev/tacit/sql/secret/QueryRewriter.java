package dev.tacit.sql.secret;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Walks the clauses of a query and hands their expressions to a {@link ScalarRewriter}. It leaves
 * the tree that it is given unchanged.
 */
public final class QueryRewriter {
  public static final Set<SqlKind> DIRECTIONS =
      Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private final Terms terms = new Terms();
  private final GrantedNames names = new GrantedNames();
  private final @Nullable List<?> arguments;
  final Function<String, DecisionTree> models;
  // That of the SELECT being rewritten.
  private Context context;
  private int expressionDepth;
  private @Nullable SqlNode droppedOrder;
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
    SqlNode tree = query(statement);
    checkArguments();
    if (droppedOrder != null
        && !(statement instanceof SqlOrderBy ordered && !ordered.orderList.isEmpty())) {
      throw Parser.position(droppedOrder)
          .error(
              ErrorCode.UNSUPPORTED,
              "A subquery's ORDER BY does not order the answer. Move it to the outer query.");
    }
    return new Redacted(tree, terms.secrets(), terms.marks);
  }

  /** The value of an expression, unless it reads a column. */
  public Optional<Expr.Literal> constant(SqlNode node) {
    // The budget is for each value: the rows of an INSERT do not multiply one another.
    nodes = 0;
    return new ScalarRewriter(this, terms, SqlNodeList.EMPTY).constant(node);
  }

  /** Refuses bound values that are left over once the whole statement is rewritten. */
  public void checkArguments() {
    if (arguments != null && parameters != arguments.size()) {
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
    SqlNode rewritten = subquery(node);
    expressionDepth--;
    context = outer;
    return rewritten;
  }

  private SqlNode subquery(SqlNode node) {
    if (node instanceof SqlOrderBy ordered && (ordered.fetch != null || ordered.offset != null)) {
      return query(node);
    }
    droppedOrder = node instanceof SqlOrderBy ? node : droppedOrder;
    return query(node instanceof SqlOrderBy ordered ? ordered.query : node);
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
    ScalarRewriter scalars = new ScalarRewriter(this, terms, from(node));
    if (node instanceof SqlOrderBy ordered) {
      SqlNode body = body(ordered.query, scalars);
      SqlNodeList order = map(ordered.orderList, item -> orderItem(item, scalars));
      RowWindow window = new RowWindow(ordered, terms, scalars::constant);
      return context == Context.PUBLIC ? window.shown(body, order) : window.hidden(body, order);
    }
    return body(node, scalars);
  }

  private static SqlNode from(SqlNode query) {
    if (query instanceof SqlOrderBy ordered) {
      return from(ordered.query);
    } else if (query instanceof SqlWith with) {
      return from(with.body);
    }
    return query instanceof SqlSelect select && select.getFrom() != null
        ? select.getFrom()
        : SqlNodeList.EMPTY;
  }

  private SqlNode body(SqlNode node, ScalarRewriter scalars) {
    if (node instanceof SqlWith with) {
      SqlLimit.SUBQUERIES.require(with.withList.size());
      SqlNodeList items = map(with.withList, item -> replace((SqlCall) item, 2, this::subquery));
      return with.getOperator()
          .createCall(with.getParserPosition(), items, body(with.body, scalars));
    }

    if (node.getKind() == SqlKind.UNION) {
      return replace(replace((SqlCall) node, 0, this::subquery), 1, this::subquery);
    }
    if (node instanceof SqlOrderBy) {
      return subquery(node);
    }
    if (!(node instanceof SqlSelect original)) {
      throw ScalarRewriter.unsupported(node, node.getKind().toString());
    }
    SqlSelect select = SqlNode.clone(original);
    if (select.getQualify() != null || !select.getWindowList().isEmpty()) {
      throw ScalarRewriter.unsupported(node, "A window");
    }
    if (select.getFrom() != null) {
      select.setFrom(source(select.getFrom()));
    }
    // WHERE comes before the group keys are known, so that it never shares their secrets.
    if (select.getWhere() != null) {
      select.setWhere(scalars.condition(select.getWhere(), context));
    }
    if (select.getGroup() != null) {
      select.setGroupBy(map(select.getGroup(), key -> groupKey(key, original, scalars)));
    }
    select.setSelectList(
        map(select.getSelectList(), item -> output(item, original.isDistinct(), scalars)));
    if (select.getHaving() != null) {
      select.setHaving(scalars.condition(select.getHaving(), context));
    }
    return select;
  }

  /** An ordinal or an alias stays as it is, and makes a key of the output that it names. */
  private SqlNode groupKey(SqlNode key, SqlSelect select, ScalarRewriter scalars) {
    int ordinal = 0;
    for (SqlNode item : select.getSelectList()) {
      SqlCall aliased = item.getKind() == SqlKind.AS ? (SqlCall) item : null;
      ordinal = item instanceof SqlIdentifier all && all.isStar() ? Integer.MIN_VALUE : ordinal + 1;
      boolean named =
          key instanceof SqlNumericLiteral number
              ? ordinal > 0 && number.toValue().equals(Integer.toString(ordinal))
              : aliased != null
                  && key instanceof SqlIdentifier
                  && aliased.operand(1).toString().equalsIgnoreCase(key.toString());
      if (named && (aliased == null ? item : aliased.operand(0)) instanceof SqlCall value) {
        scalars.groupKey(value, context);
      }
    }
    return key instanceof SqlNumericLiteral ? key : scalars.groupKey(key, context);
  }

  private SqlNode output(SqlNode item, boolean distinct, ScalarRewriter scalars) {
    UnaryOperator<SqlNode> rewrite =
        node -> distinct ? scalars.distinctOutput(node, context) : scalars.value(node, context);
    if (item.getKind() == SqlKind.AS) {
      return replace((SqlCall) item, 0, rewrite);
    }
    SqlNode value = rewrite.apply(item);
    // PostgreSQL names an aggregate's output after its function, and a USING column's after itself.
    String name =
        item instanceof SqlIdentifier column && column.isSimple() && value instanceof SqlCall
            ? column.getSimple()
            : item instanceof SqlCall call
                    && value instanceof SqlCall rewritten
                    && (rewritten.getOperator() instanceof Aggregator
                        || call.getOperator().getName().equalsIgnoreCase("PREDICT"))
                ? call.getOperator().getName().toLowerCase(Locale.ROOT)
                : null;
    return name == null
        ? value
        : SqlStdOperatorTable.AS.createCall(
            item.getParserPosition(), value, new SqlIdentifier(name, item.getParserPosition()));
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
            5, new ScalarRewriter(this, terms, original).condition(join.getCondition(), context));
      }
      return join;
    }
    if (node.getKind() == SqlKind.AS) {
      return replace((SqlCall) node, 0, this::source);
    }
    return node instanceof SqlIdentifier name ? GrantedNames.table(name) : subquery(node);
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
