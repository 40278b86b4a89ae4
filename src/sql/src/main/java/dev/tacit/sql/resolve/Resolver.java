package dev.tacit.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.Position;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.optimizer.Optimized;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.rule.BlockRules;
import dev.tacit.sql.rule.Normalization;
import dev.tacit.sql.secret.Aggregator;
import dev.tacit.sql.secret.OpaqueOperator;
import dev.tacit.sql.secret.QueryRewriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/**
 * Has Calcite validate a rewritten tree against the catalog, turn it into relational algebra, and
 * normalize that.
 */
final class Resolver {
  private static final SqlOperatorTable OPERATORS =
      SqlOperatorTables.chain(
          SqlOperatorTables.of(Aggregator.ALL.values()),
          SqlOperatorTables.of(
              SqlStdOperatorTable.EXISTS,
              SqlStdOperatorTable.UNION,
              SqlStdOperatorTable.UNION_ALL,
              SqlStdOperatorTable.IN,
              SqlStdOperatorTable.COALESCE,
              SqlStdOperatorTable.IS_NOT_NULL,
              SqlStdOperatorTable.DESC,
              SqlStdOperatorTable.NULLS_FIRST,
              SqlStdOperatorTable.NULLS_LAST,
              SqlStdOperatorTable.SCALAR_QUERY));

  private static final SqlValidator.Config VALIDATION =
      SqlValidator.Config.DEFAULT.withConformance(new Postgres()).withIdentifierExpansion(true);

  private static final SqlToRelConverter.Config CONVERSION =
      SqlToRelConverter.config()
          .withExpand(false)
          .addRelBuilderConfigTransform(Normalization.LITERAL_BUILDER);

  private final Snapshot snapshot;
  private final Optimizer optimizer;
  private final Set<String> fired = new LinkedHashSet<>();

  Resolver(Snapshot snapshot, Optimizer optimizer) {
    this.snapshot = snapshot;
    this.optimizer = optimizer;
  }

  Resolved resolve(SqlNode tree) {
    RelRoot root = convert(tree);
    BlockRules rules = new BlockRules(optimizer, List.of());
    Flattener flattener = new Flattener(Parser.position(tree), rules);
    Block rows = flattener.rows(root.rel);
    fired.addAll(rules.fired());
    List<Expr> outputs =
        root.fields.stream().map(field -> rows.outputs().get(field.getKey())).toList();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      String name = root.validatedRowType.getFieldNames().get(i);
      columns.add(
          new Column(
              name.startsWith("EXPR$") ? "column" + (i + 1) : name, outputs.get(i).type(), true));
    }
    return new Resolved(
        Growth.bounded(rows.select(outputs)),
        columns,
        flattener.tables(),
        new Optimized(root.rel, List.copyOf(fired)));
  }

  private RelRoot convert(SqlNode tree) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    snapshot.tables().forEach(table -> schema.add(table.name(), new CatalogTable(table)));
    RelOptCluster cluster = Optimizer.cluster();
    RelDataTypeFactory types = cluster.getTypeFactory();
    CalciteCatalogReader catalog =
        new CalciteCatalogReader(
            schema,
            List.of(),
            types,
            CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false"));
    SqlValidator validator = new Validator(catalog, types);
    try {
      SqlNode valid = validator.validate(tree);
      RelRoot root = new Converter(validator, catalog, cluster).convertQuery(valid, false, true);
      return root.withRel(normalize(root.rel));
    } catch (CalciteContextException e) {
      throw explain(e);
    } catch (RuntimeException | AssertionError e) {
      Parser.rethrowLimit(e);
      throw e instanceof TacitException known
          ? known
          : new TacitException(
              ErrorCode.UNSUPPORTED,
              "This form of query cannot be planned. Rewrite it with the SQL in docs/sql.md.",
              e);
    }
  }

  /** Calcite's planners do not look into subqueries. */
  private RelNode normalize(RelNode plan) {
    RexShuttle subqueries =
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            return ((RexSubQuery) super.visitSubQuery(subquery)).clone(normalize(subquery.rel));
          }
        };
    RelNode inner =
        plan.accept(
            new RelHomogeneousShuttle() {
              @Override
              public RelNode visit(RelNode node) {
                return super.visit(node).accept(subqueries);
              }
            });
    Optimized normal = optimizer.rewrite(inner, Normalization.RULES);
    fired.addAll(normal.rules());
    return normal.plan();
  }

  private TacitException explain(CalciteContextException e) {
    Position position = new Position(Math.max(1, e.getPosLine()), Math.max(1, e.getPosColumn()));
    String cause = String.valueOf(requireNonNull(e.getCause()).getMessage());
    if (cause.matches("(Object|Table) '.*' not found.*")) {
      List<String> names = snapshot.tables().stream().map(TableInfo::name).limit(20).toList();
      return position.error(
          ErrorCode.UNKNOWN_TABLE,
          cause.replaceFirst("^Object", "Table")
              + ". "
              + (names.isEmpty()
                  ? "There are no tables yet; make one with `tacit load`, or ask for a grant."
                  : "Use one of " + String.join(", ", names) + ", or make it with `tacit load`."));
    }
    if (cause.matches("Column '.*' not found.*|Unknown (identifier|field) .*")) {
      return position.error(
          ErrorCode.UNKNOWN_COLUMN,
          cause
              + ". Check its spelling; a name with spaces takes double quotes, and text takes"
              + " single quotes.");
    }
    String remedy =
        cause.contains("not being grouped")
            ? "Add it to GROUP BY, or put it in an aggregate."
            : cause.contains("ambiguous")
                ? "Put its table's name before it."
                : "Correct the query there.";
    return position.error(ErrorCode.INVALID_QUERY, cause + ". " + remedy);
  }

  /** A table as Calcite sees it. Exact types are {@link Typing}'s business. */
  static final class CatalogTable extends AbstractTable {
    private final TableInfo info;

    CatalogTable(TableInfo info) {
      this.info = info;
    }

    TableInfo info() {
      return info;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      RelDataTypeFactory.Builder row = types.builder();
      info.columns()
          .forEach(
              column ->
                  row.add(
                          column.name(),
                          column.type().equals(DataType.BOOLEAN)
                              ? SqlTypeName.BOOLEAN
                              : SqlTypeName.ANY)
                      .nullable(true));
      return row.build();
    }
  }

  /**
   * Calcite prefers an output's alias to a column of that name; PostgreSQL does so only for a bare
   * name in ORDER BY.
   */
  private static final class Validator extends SqlValidatorImpl {
    Validator(CalciteCatalogReader catalog, RelDataTypeFactory types) {
      super(OPERATORS, catalog, types, VALIDATION);
    }

    @Override
    public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
      Deadline.check();
      return super.deriveType(scope, node);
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
      SqlShuttle qualify =
          new SqlShuttle() {
            @Override
            public SqlNode visit(SqlIdentifier name) {
              return getWhereScope(select).fullyQualify(name).identifier;
            }
          };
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
        if (keys.get(i) instanceof SqlIdentifier name
            && name.isSimple()
            && getWhereScope(select)
                .findQualifyingTableNames(name.getSimple(), name, getCatalogReader().nameMatcher())
                .isEmpty()) {
          for (SqlNode item : select.getSelectList()) {
            if (item instanceof SqlCall aliased
                && aliased.getKind() == SqlKind.AS
                && aliased.operand(1).toString().equalsIgnoreCase(name.getSimple())) {
              keys.set(i, aliased.operand(0));
            }
          }
        }
      }
      super.validateGroupClause(select);
    }
  }

  /** Each use of a WITH item is converted again, so a chain of them can grow exponentially. */
  private static final class Converter extends SqlToRelConverter {
    private int selects;
    private int depth;

    Converter(SqlValidator validator, CalciteCatalogReader catalog, RelOptCluster cluster) {
      super(null, validator, catalog, cluster, Converter::convertlet, CONVERSION);
    }

    private static @Nullable SqlRexConvertlet convertlet(SqlCall any) {
      return any.getOperator() instanceof OpaqueOperator operator
          ? (context, call) ->
              operator.toPlan(
                  context.getRexBuilder(),
                  call.getParserPosition(),
                  call.getOperandList().stream().map(context::convertExpression).toList())
          : StandardConvertletTable.INSTANCE.get(any);
    }

    @Override
    protected RelRoot convertQueryRecursive(
        SqlNode query, boolean top, @Nullable RelDataType rowType) {
      Deadline.check();
      SqlLimit.SUBQUERIES.require(++selects);
      SqlLimit.SUBQUERY_NESTING.require(++depth);
      RelRoot root = super.convertQueryRecursive(query, top, rowType);
      depth--;
      return root;
    }

    @Override
    protected void convertFrom(
        Blackboard board, @Nullable SqlNode from, @Nullable List<String> fieldNames) {
      Deadline.check();
      super.convertFrom(board, from, fieldNames);
    }
  }

  private static final class Postgres extends SqlDelegatingConformance {
    Postgres() {
      super(SqlConformanceEnum.DEFAULT);
    }

    @Override
    public boolean isGroupByOrdinal() {
      return true;
    }
  }
}
