package dev.tacit.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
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
import dev.tacit.sql.syntax.Syntax;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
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
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Has Calcite validate a rewritten tree against the catalog, turn it into relational algebra, and
 * normalize that.
 */
final class Resolver {
  private final Snapshot snapshot;
  private final Optimizer optimizer;
  private final Set<String> fired = new LinkedHashSet<>();

  Resolver(Snapshot snapshot, Optimizer optimizer) {
    this.snapshot = snapshot;
    this.optimizer = optimizer;
  }

  Resolved resolve(SqlNode tree, boolean template) {
    RelRoot root = convert(tree);
    BlockRules rules = new BlockRules(optimizer, List.of());
    Flattener flattener = new Flattener(Parser.position(tree), rules, new Context(template));
    Block rows = flattener.answer(root.rel);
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
    // With its schema, a name is never that of a WITH item.
    for (String prefix : List.of(Syntax.SCHEMA + ".", "")) {
      snapshot
          .tables()
          .forEach(table -> schema.add(prefix + table.name(), new CatalogTable(table)));
    }
    RelOptCluster cluster = Optimizer.cluster();
    RelDataTypeFactory types = cluster.getTypeFactory();
    CalciteCatalogReader catalog =
        new CalciteCatalogReader(
            schema,
            List.of(),
            types,
            CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false"));
    Validator validator = new Validator(catalog, types);
    try {
      SqlNode valid = validator.validate(tree);
      RelRoot root = new Converter(validator, catalog, cluster).convertQuery(valid, false, true);
      return root.withRel(normalize(root.rel));
    } catch (CalciteContextException e) {
      throw explain(e, tree);
    } catch (RuntimeException | AssertionError e) {
      Parser.rethrowLimit(e);
      throw e instanceof TacitException known
          ? known
          : new TacitException(
              ErrorCode.UNSUPPORTED,
              "The names of this query cannot be resolved. Give each subquery and each of its"
                  + " outputs an alias of its own, and join with ON in place of USING or NATURAL.",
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

  /** Whether a FROM item has that alias. Outputs stand in lists, which it passes over. */
  private static boolean hasAlias(@Nullable SqlNode node, String name) {
    if (node instanceof SqlCall call) {
      return (call.getKind() == SqlKind.AS
              && (call.operand(0).isA(SqlKind.QUERY) || call.operand(0) instanceof SqlIdentifier)
              && call.operand(1).toString().equalsIgnoreCase(name))
          || call.getOperandList().stream().anyMatch(operand -> hasAlias(operand, name));
    }
    return false;
  }

  private TacitException explain(CalciteContextException e, SqlNode tree) {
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
    String column = cause.replaceFirst("^Column '(.*)' not found in any table$", "$1");
    if (column.matches("(?:current|session)_(?:user|role|schema|catalog)")) {
      return position.error(
          ErrorCode.UNSUPPORTED,
          column.toUpperCase(Locale.ROOT) + " is not supported. Bind the name as a parameter.");
    } else if (hasAlias(tree, column)) {
      return position.error(
          ErrorCode.UNKNOWN_COLUMN,
          column
              + " is a table, and a whole row as a value is not supported. Name a column of it.");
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
}
