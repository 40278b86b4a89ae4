package dev.tacit.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.secret.Aggregator;
import dev.tacit.sql.secret.QueryRewriter;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.AliasNamespace;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's validator with PostgreSQL's scopes. Calcite prefers an output's alias to a column of
 * that name; PostgreSQL does so only for a bare name in ORDER BY.
 */
final class Validator extends SqlValidatorImpl {
  private static final SqlOperatorTable OPERATORS =
      SqlOperatorTables.chain(
          SqlOperatorTables.of(Aggregator.ALL.values()),
          SqlOperatorTables.of(
              SqlStdOperatorTable.EXISTS,
              SqlStdOperatorTable.UNION,
              SqlStdOperatorTable.UNION_ALL,
              SqlStdOperatorTable.INTERSECT,
              SqlStdOperatorTable.INTERSECT_ALL,
              SqlStdOperatorTable.EXCEPT,
              SqlStdOperatorTable.EXCEPT_ALL,
              SqlStdOperatorTable.LATERAL,
              SqlStdOperatorTable.COALESCE,
              SqlStdOperatorTable.IS_NOT_NULL,
              SqlStdOperatorTable.DESC,
              SqlStdOperatorTable.NULLS_FIRST,
              SqlStdOperatorTable.NULLS_LAST,
              SqlStdOperatorTable.SCALAR_QUERY));

  private static final Config CONFIG =
      Config.DEFAULT
          .withIdentifierExpansion(true)
          .withConformance(
              new SqlDelegatingConformance(SqlConformanceEnum.DEFAULT) {
                @Override
                public boolean isGroupByOrdinal() {
                  return true;
                }
              });

  /** Numbers the FROM items whose columns a subquery reads. */
  final IdentityHashMap<SqlValidatorNamespace, Integer> readFromInside = new IdentityHashMap<>();

  Validator(CalciteCatalogReader catalog, RelDataTypeFactory types) {
    super(OPERATORS, catalog, types, CONFIG);
  }

  /** The FROM item of a column, if it is that of an enclosing query. */
  static Optional<SqlValidatorScope.Resolve> outerItem(
      SqlValidatorScope scope, SqlQualified column) {
    SqlValidatorScope.ResolvedImpl resolved = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(
        column.prefix(), scope.getValidator().getCatalogReader().nameMatcher(), false, resolved);
    return resolved.count() == 1 && resolved.only().scope.getNode() != scope.getNode()
        ? Optional.of(resolved.only())
        : Optional.empty();
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    Deadline.check();
    return super.deriveType(scope, node);
  }

  @Override
  public void validateIdentifier(SqlIdentifier name, SqlValidatorScope scope) {
    super.validateIdentifier(name, scope);
    outerItem(scope, scope.fullyQualify(name))
        .ifPresent(item -> readFromInside.putIfAbsent(item.namespace, readFromInside.size()));
  }

  /** CURRENT_USER and its like are names here. */
  @Override
  public @Nullable SqlCall makeNullaryCall(SqlIdentifier name) {
    return null;
  }

  @Override
  protected void validateFrom(SqlNode from, RelDataType target, SqlValidatorScope scope) {
    Deadline.check();
    super.validateFrom(from, target, scope);
    if (from instanceof SqlJoin) {
      SqlLimit.JOINED_COLUMNS.require(
          requireNonNull(getNamespace(from)).getRowType().getFieldCount());
    }
  }

  @Override
  protected void registerNamespace(
      @Nullable SqlValidatorScope scope,
      @Nullable String alias,
      SqlValidatorNamespace item,
      boolean nullable) {
    super.registerNamespace(
        scope,
        alias,
        item instanceof AliasNamespace ? new RenamedColumns(this, item) : item,
        nullable);
  }

  @Override
  public void validateWithItem(SqlWithItem item) {
    SqlNodeList given = item.columnList;
    if (given != null) {
      SqlNode first =
          item.recursive.booleanValue() ? ((SqlCall) item.query).operand(0) : item.query;
      item.columnList =
          RenamedColumns.completed(given, requireNonNull(getNamespace(first)).getRowType());
    }
    super.validateWithItem(item);
  }

  /** A star adds its columns here, so stars in nested subqueries double them. */
  @Override
  protected void addToSelectList(
      List<SqlNode> list,
      Set<String> aliases,
      List<Map.Entry<String, RelDataType>> fields,
      SqlNode column,
      SelectScope scope,
      boolean includeSystemVars) {
    Deadline.check();
    SqlLimit.COLUMNS.require(list.size() + 1L);
    super.addToSelectList(list, aliases, fields, column, scope, includeSystemVars);
  }

  @Override
  protected void validateOrderList(SqlSelect select) {
    SqlShuttle qualify = names(name -> getWhereScope(select).fullyQualify(name).identifier);
    SqlNodeList keys = select.getOrderList();
    for (int i = 0; keys != null && i < keys.size(); i++) {
      SqlNode key = requireNonNull(keys.get(i));
      keys.set(i, bare(key) ? key : key.accept(qualify));
    }
    super.validateOrderList(select);
  }

  private static boolean bare(SqlNode key) {
    return key.isA(QueryRewriter.DIRECTIONS)
        ? bare(((SqlCall) key).operand(0))
        : !(key instanceof SqlCall);
  }

  @Override
  protected void validateGroupClause(SqlSelect select) {
    SqlNodeList keys = select.getGroup();
    for (int i = 0; keys != null && i < keys.size(); i++) {
      keys.set(i, unaliased(select, requireNonNull(keys.get(i))));
    }
    super.validateGroupClause(select);
  }

  /** Calcite looks for an output's place only outside the sets. */
  private static SqlNode placed(SqlSelect select, SqlNode key) {
    return key instanceof SqlNumericLiteral place
        ? SqlUtil.stripAs(select.getSelectList().get(place.intValue(true) - 1))
        : key;
  }

  /** A key, or the keys of grouping sets, with its output in place of each alias. */
  private SqlNode unaliased(SqlSelect select, SqlNode key) {
    if (key instanceof SqlCall sets && sets.getOperator().getName().equals(Builtin.TUPLE.name())) {
      return sets.getOperator()
          .createCall(
              sets.getParserPosition(),
              sets.getOperandList().stream()
                  .map(inner -> unaliased(select, placed(select, inner)))
                  .toList());
    }
    if (key instanceof SqlIdentifier name
        && name.isSimple()
        && getWhereScope(select)
            .findQualifyingTableNames(name.getSimple(), name, getCatalogReader().nameMatcher())
            .isEmpty()) {
      for (SqlNode item : select.getSelectList()) {
        if (item instanceof SqlCall aliased
            && aliased.getKind() == SqlKind.AS
            && aliased.operand(1).toString().equalsIgnoreCase(name.getSimple())) {
          return aliased.operand(0);
        }
      }
    }
    return key;
  }

  /** Replaces the names outside subqueries. */
  private static SqlShuttle names(UnaryOperator<SqlIdentifier> replace) {
    return new SqlShuttle() {
      @Override
      public SqlNode visit(SqlIdentifier name) {
        return replace.apply(name);
      }

      @Override
      public @Nullable SqlNode visit(SqlCall call) {
        return call.isA(SqlKind.QUERY) ? call : super.visit(call);
      }
    };
  }
}
