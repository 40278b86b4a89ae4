package dev.tacit.sql.syntax;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.Position;
import dev.tacit.sql.type.TypeName;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the nodes of a parse tree for the grammar. */
public final class Syntax {
  /** An aggregate call, and the ORDER BY inside its parentheses. */
  public static final SqlOperator ORDERED = new SqlSpecialOperator("ORDER BY", SqlKind.OTHER);

  public static final String SCHEMA = "public";

  private static final Set<String> CODE_POINT_ORDERS = Set.of("C", "POSIX", "ucs_basic", "default");

  private Syntax() {}

  public static Position position(SqlParserPos pos) {
    return new Position(Math.max(1, pos.getLineNum()), Math.max(1, pos.getColumnNum()));
  }

  public static Position position(SqlNode node) {
    return position(node.getParserPosition());
  }

  public static TacitException unsupported(SqlParserPos pos, String message) {
    return position(pos).error(ErrorCode.UNSUPPORTED, message);
  }

  public static TacitException severalStatements(SqlParserPos pos) {
    return position(pos)
        .error(ErrorCode.SYNTAX_ERROR, "There are several statements. Give exactly one.");
  }

  public static int wholeNumber(String digits, SqlParserPos pos) {
    if (digits.length() > 9) {
      throw position(pos)
          .error(ErrorCode.SYNTAX_ERROR, "Syntax error. Write a number of up to 9 digits here.");
    }
    return Integer.parseInt(digits);
  }

  /** Every table is in the schema public, so a column's name does not need it. */
  public static SqlIdentifier name(List<String> names, List<SqlParserPos> positions) {
    SqlLimit.NAME_PARTS.require(names.size());
    SqlIdentifier name = new SqlIdentifier(names, null, SqlParserPos.sum(positions), positions);
    return names.size() > 2 ? withoutSchema(name) : name;
  }

  public static SqlIdentifier withoutSchema(SqlIdentifier name) {
    return !name.isSimple() && name.names.get(0).equals(SCHEMA)
        ? name.getComponent(1, name.names.size())
        : name;
  }

  /** The name of a function or a type. */
  public static String builtIn(SqlIdentifier name) {
    return String.join(".", name.names).replaceFirst("^pg_catalog\\.", "");
  }

  public static void requireCodePointOrder(SqlIdentifier collation) {
    if (!CODE_POINT_ORDERS.contains(builtIn(collation))) {
      throw unsupported(
          collation.getParserPosition(),
          "This collation is not supported: text orders by code point. Remove COLLATE, or sort by"
              + " LOWER(x).");
    }
  }

  /** The column that a sort key names, if that is all it is. */
  public static @Nullable String sortedColumn(SqlNode key) {
    if (key.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
      return sortedColumn(((SqlCall) key).operand(0));
    }
    return key instanceof SqlIdentifier name && name.isSimple() ? name.getSimple() : null;
  }

  /** Those of the nodes that are not null. */
  public static List<SqlNode> given(@Nullable SqlNode... nodes) {
    return Arrays.stream(nodes).filter(Objects::nonNull).toList();
  }

  public static SqlOperator operator(String name) {
    return new SqlUnresolvedFunction(
        new SqlIdentifier(name, SqlParserPos.ZERO),
        null,
        null,
        null,
        null,
        SqlFunctionCategory.USER_DEFINED_FUNCTION);
  }

  /** A call of the arguments that are not null. */
  public static SqlCall function(String name, SqlParserPos pos, @Nullable SqlNode... arguments) {
    return operator(name).createCall(pos, given(arguments));
  }

  public static SqlCall call(
      SqlIdentifier name,
      @Nullable SqlLiteral quantifier,
      List<SqlNode> arguments,
      @Nullable SqlNodeList order) {
    SqlParserPos pos = name.getParserPosition();
    boolean distinct = quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
    SqlCall call = operator(builtIn(name)).createCall(distinct ? quantifier : null, pos, arguments);
    return order == null ? call : ORDERED.createCall(pos, call, order);
  }

  public static SqlCall cast(SqlNode value, TypeName type, SqlParserPos pos) {
    return new Cast(type).createCall(pos, value);
  }

  /** A minus is part of a number, so that the least integer is one. */
  public static SqlNode negative(SqlNode value, SqlParserPos pos) {
    return value instanceof SqlNumericLiteral number
        ? SqlLiteral.createNegative(number, pos)
        : SqlStdOperatorTable.UNARY_MINUS.createCall(pos, value);
  }

  public static SqlNode not(boolean negated, SqlNode condition) {
    return negated
        ? SqlStdOperatorTable.NOT.createCall(condition.getParserPosition(), condition)
        : condition;
  }

  /** IS NULL stays apart from its negation, since a row can be neither. */
  public static SqlNode test(
      SqlKind kind, boolean negated, SqlNode value, @Nullable SqlNode other, SqlParserPos pos) {
    if (kind == SqlKind.IS_NULL) {
      return (negated ? SqlStdOperatorTable.IS_NOT_NULL : SqlStdOperatorTable.IS_NULL)
          .createCall(pos, value);
    }
    return other != null
        ? not(!negated, SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(pos, value, other))
        : not(
            negated,
            SqlStdOperatorTable.IS_TRUE.createCall(pos, not(kind == SqlKind.IS_FALSE, value)));
  }

  public static SqlNode in(SqlNode value, boolean negated, SqlNodeList items) {
    SqlNode first = requireNonNull(items.get(0));
    return not(
        negated,
        new Quantifier(SqlStdOperatorTable.EQUALS, false)
            .createCall(
                items.getParserPosition(),
                value,
                items.size() == 1 && first.isA(SqlKind.QUERY) ? first : items));
  }

  public static SqlNode between(
      SqlNode value, boolean negated, boolean symmetric, SqlNode low, SqlNode high) {
    SqlNode within = between(value, low, high);
    return not(
        negated,
        symmetric
            ? SqlStdOperatorTable.OR.createCall(
                value.getParserPosition(), within, between(value, high, low))
            : within);
  }

  private static SqlNode between(SqlNode value, SqlNode low, SqlNode high) {
    return SqlStdOperatorTable.BETWEEN.createCall(value.getParserPosition(), value, low, high);
  }

  public static SqlCall as(SqlNode value, SqlIdentifier alias, SqlNodeList columns) {
    return SqlStdOperatorTable.AS.createCall(
        value.getParserPosition(),
        Stream.concat(Stream.of(value, alias), columns.stream()).toList());
  }

  public static SqlSelect select(SqlNode output, @Nullable SqlNode from) {
    return select(List.of(output), from, output.getParserPosition());
  }

  public static SqlSelect select(List<SqlNode> outputs, @Nullable SqlNode from, SqlParserPos pos) {
    return new SqlSelect(
        pos,
        null,
        new SqlNodeList(outputs, pos),
        from,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  /** PostgreSQL has no QUALIFY, so that clause of the node holds DISTINCT ON. */
  public static SqlSelect withDistinctOn(SqlSelect select, @Nullable List<SqlNode> keys) {
    select.setQualify(keys == null ? null : new SqlNodeList(keys, select.getParserPosition()));
    return select;
  }

  public static List<SqlNode> distinctOn(SqlSelect select) {
    return select.getQualify() instanceof SqlNodeList keys ? keys : List.of();
  }

  /** As in PostgreSQL, clauses after the parentheses of a sorted query are its own. */
  public static SqlNode query(
      @Nullable SqlNodeList with,
      SqlNode body,
      SqlNodeList order,
      @Nullable SqlNode offset,
      @Nullable SqlNode limit) {
    if (body instanceof SqlOrderBy inner) {
      if (!(inner.orderList.isEmpty() || order.isEmpty())
          || (inner.offset != null && offset != null)
          || (inner.fetch != null && limit != null)) {
        throw position(body)
            .error(
                ErrorCode.SYNTAX_ERROR,
                "A query has ORDER BY, LIMIT or OFFSET twice. Select from it as a subquery.");
      }
      return query(
          with,
          inner.query,
          order.isEmpty() ? inner.orderList : order,
          offset == null ? inner.offset : offset,
          limit == null ? inner.fetch : limit);
    }
    SqlNode query = with == null ? body : new SqlWith(with.getParserPosition(), with, body);
    return order.isEmpty() && offset == null && limit == null
        ? query
        : new SqlOrderBy(query.getParserPosition(), query, order, offset, limit);
  }

  /** {@code condition} is that of ON, or the columns of USING. */
  public static SqlNode join(
      SqlNode left, boolean natural, SqlLiteral type, SqlNode right, @Nullable SqlNode condition) {
    if (type.getValue() == JoinType.COMMA && right instanceof SqlJoin inner && readsLeft(inner)) {
      // Calcite shows a lateral item only what stands to its left in one chain of joins.
      return join(
          join(left, false, type, inner.getLeft(), null),
          false,
          inner.getJoinTypeNode(),
          inner.getRight(),
          inner.getCondition());
    }
    SqlParserPos pos = type.getParserPosition();
    JoinConditionType kind =
        condition == null
            ? JoinConditionType.NONE
            : condition instanceof SqlNodeList ? JoinConditionType.USING : JoinConditionType.ON;
    return new SqlJoin(
        pos,
        left,
        SqlLiteral.createBoolean(natural, pos),
        type,
        right,
        kind.symbol(pos),
        condition);
  }

  /** Whether it has a lateral item, and means the same with more tables on its left. */
  private static boolean readsLeft(SqlNode item) {
    if (item instanceof SqlJoin join) {
      return !join.isNatural()
          && join.getConditionType() != JoinConditionType.USING
          && !join.getJoinType().generatesNullsOnLeft()
          && (readsLeft(join.getLeft()) || readsLeft(join.getRight()));
    }
    return SqlUtil.stripAs(item).getKind() == SqlKind.LATERAL;
  }

  /** A function is a lateral SELECT of itself, and a join with an alias a SELECT of its columns. */
  public static SqlNode fromItem(
      SqlNode item, boolean lateral, @Nullable SqlIdentifier alias, SqlNodeList columns) {
    SqlParserPos pos = item.getParserPosition();
    if (item instanceof SqlCall call && call.getKind() == SqlKind.OTHER_FUNCTION) {
      SqlIdentifier name =
          alias == null ? new SqlIdentifier(call.getOperator().getName(), pos) : alias;
      return fromItem(select(as(call, name, SqlNodeList.EMPTY), null), true, name, columns);
    }
    boolean renamed = alias != null && item.isA(Set.of(SqlKind.JOIN, SqlKind.AS));
    SqlNode rows = renamed ? select(SqlIdentifier.star(pos), item) : item;
    SqlNode source =
        lateral && rows.isA(SqlKind.QUERY)
            ? SqlStdOperatorTable.LATERAL.createCall(pos, rows)
            : rows;
    return alias == null ? source : as(source, alias, columns);
  }
}
