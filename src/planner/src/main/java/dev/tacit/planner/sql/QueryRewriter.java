package dev.tacit.planner.sql;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.sql.ScalarRewriter.Context;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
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
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Walks the clauses of a query and hands their expressions to a {@link ScalarRewriter}. */
final class QueryRewriter {
  private final Terms terms = new Terms();
  private final @Nullable List<?> arguments;
  private final Context context;
  private int parameters;

  /** With null arguments, rewrites a template: its literals are public and it has {@code $n}. */
  QueryRewriter(@Nullable List<?> arguments) {
    this.arguments = arguments;
    this.context = arguments == null ? Context.PUBLIC : Context.OUTPUT;
  }

  Parsed rewrite(SqlNode statement) {
    SqlNode tree = query(statement);
    if (arguments != null && parameters != arguments.size()) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "The query has "
              + parameters
              + " parameters, and "
              + arguments.size()
              + " values are bound. Bind one value for each ?.");
    }
    return new Parsed(tree, terms.secrets());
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

  SqlNode subquery(SqlNode node) {
    if (node instanceof SqlOrderBy ordered && (ordered.fetch != null || ordered.offset != null)) {
      throw ScalarRewriter.unsupported(node, "LIMIT or OFFSET in a subquery");
    }
    return query(node instanceof SqlOrderBy ordered ? ordered.query : node);
  }

  private SqlNode query(SqlNode node) {
    ScalarRewriter scalars = new ScalarRewriter(this, terms);
    if (node instanceof SqlOrderBy ordered) {
      SqlNode body = body(ordered.query, scalars);
      SqlNodeList order = map(ordered.orderList, item -> orderItem(item, scalars));
      return new SqlOrderBy(
          node.getParserPosition(), body, order, count(ordered.offset), count(ordered.fetch));
    }
    return body(node, scalars);
  }

  private SqlNode body(SqlNode node, ScalarRewriter scalars) {
    if (node instanceof SqlWith with) {
      for (SqlNode item : with.withList) {
        SqlWithItem named = (SqlWithItem) requireNonNull(item);
        named.query = subquery(named.query);
      }
      with.body = body(with.body, scalars);
      return with;
    }
    if (!(node instanceof SqlSelect select)) {
      throw ScalarRewriter.unsupported(node, node.getKind().toString());
    }
    if (select.getFrom() == null
        || select.getQualify() != null
        || !select.getWindowList().isEmpty()) {
      throw ScalarRewriter.unsupported(
          node, select.getFrom() == null ? "SELECT without FROM" : "A window");
    }
    select.setFrom(source(select.getFrom()));
    // WHERE comes before the group keys are known, so that it never shares their secrets.
    if (select.getWhere() != null) {
      select.setWhere(scalars.condition(select.getWhere(), context));
    }
    if (select.getGroup() != null) {
      select.setGroupBy(
          map(
              select.getGroup(),
              key -> key instanceof SqlNumericLiteral ? key : scalars.groupKey(key, context)));
    }
    select.setSelectList(map(select.getSelectList(), item -> output(item, scalars)));
    if (select.getHaving() != null) {
      select.setHaving(scalars.condition(select.getHaving(), context));
    }
    return select;
  }

  private SqlNode output(SqlNode item, ScalarRewriter scalars) {
    if (item.getKind() == SqlKind.AS) {
      SqlCall aliased = (SqlCall) item;
      aliased.setOperand(0, scalars.value(aliased.operand(0), context));
      return aliased;
    }
    SqlNode value = scalars.value(item, context);
    // PostgreSQL names the output of an aggregate after its function.
    return item instanceof SqlCall call
            && value instanceof SqlCall rewritten
            && rewritten.getOperator() instanceof Aggregator
            && !template()
        ? SqlStdOperatorTable.AS.createCall(
            item.getParserPosition(),
            value,
            new SqlIdentifier(
                call.getOperator().getName().toLowerCase(Locale.ROOT), item.getParserPosition()))
        : value;
  }

  private SqlNode orderItem(SqlNode item, ScalarRewriter scalars) {
    if (item.isA(EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
      SqlCall directed = (SqlCall) item;
      directed.setOperand(0, orderItem(directed.operand(0), scalars));
      return directed;
    }
    return item instanceof SqlNumericLiteral ? item : scalars.value(item, context);
  }

  private SqlNode source(SqlNode node) {
    if (node instanceof SqlJoin join) {
      join.setLeft(source(join.getLeft()));
      join.setRight(source(join.getRight()));
      if (join.getCondition() != null && !(join.getCondition() instanceof SqlNodeList)) {
        join.setOperand(5, new ScalarRewriter(this, terms).condition(join.getCondition(), context));
      }
      return join;
    }
    if (node.getKind() == SqlKind.AS) {
      ((SqlCall) node).setOperand(0, source(((SqlCall) node).operand(0)));
      return node;
    }
    return node instanceof SqlIdentifier ? node : subquery(node);
  }

  /** LIMIT and OFFSET are applied on the client, so a bound one can become a literal. */
  private @Nullable SqlNode count(@Nullable SqlNode node) {
    if (node == null) {
      return null;
    }
    Object value =
        node instanceof SqlDynamicParam parameter
            ? Constants.bound(argument(parameter)).value()
            : node instanceof SqlLiteral literal ? literal.getValue() : null;
    if (!(value instanceof BigDecimal count) || count.signum() < 0 || count.scale() > 0) {
      throw Parser.position(node)
          .error(
              ErrorCode.INVALID_PARAMETER,
              "LIMIT and OFFSET count rows. Give a whole number, zero or more.");
    }
    return SqlLiteral.createExactNumeric(
        count.min(BigDecimal.valueOf(Integer.MAX_VALUE)).toPlainString(), node.getParserPosition());
  }

  private static SqlNodeList map(SqlNodeList list, UnaryOperator<SqlNode> rewrite) {
    return new SqlNodeList(list.stream().map(rewrite).toList(), list.getParserPosition());
  }
}
