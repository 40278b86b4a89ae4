package dev.tacit.sql.resolve;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.rule.Normalization;
import dev.tacit.sql.secret.OpaqueOperator;
import dev.tacit.sql.secret.RowsOperator;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's conversion of a tree to a plan. A subquery names an outer column by its {@link
 * FromItem}, since Calcite's correlation variables lose their place under aggregates and joins.
 */
final class Converter extends SqlToRelConverter {
  private static final Config CONFIG =
      SqlToRelConverter.config()
          .withExpand(false)
          .withRemoveSortInSubQuery(false)
          .addRelBuilderConfigTransform(Normalization.LITERAL_BUILDER);

  private final SqlValidator names;

  /** The numbers of the items that a subquery reads. */
  private final IdentityHashMap<SqlValidatorNamespace, Integer> items;

  // Each use of a WITH item is converted again, so a chain of them can grow exponentially.
  private int selects;
  private int depth;

  Converter(Validator validator, CalciteCatalogReader catalog, RelOptCluster cluster) {
    super(null, validator, catalog, cluster, Converter::convertlet, CONFIG);
    this.names = validator;
    this.items = validator.readFromInside;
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
    Integer number =
        from == null || from.getKind() != SqlKind.AS ? null : items.get(names.getNamespace(from));
    if (number != null) {
      board.setRoot(new FromItem(requireNonNull(board.root), number), true);
    }
  }

  @Override
  protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard board) {
    if (node.getKind() == SqlKind.EXISTS) {
      // Calcite's own would drop the outputs, which ANY and ALL compare.
      return RexSubQuery.exists(
          convertQueryRecursive(((SqlCall) node).operand(0), false, null).project());
    }
    if (!(node instanceof SqlIdentifier name)) {
      return null;
    }
    SqlQualified column = board.scope.fullyQualify(name);
    return Validator.outerItem(board.scope, column)
        .map(
            item ->
                new RowsOperator(
                        new RowsOperator.Outer(
                            requireNonNull(items.get(item.namespace)),
                            item.rowType().getFieldNames().indexOf(column.suffix().get(0))),
                        Parser.position(name))
                    .toPlan(rexBuilder, name.getParserPosition(), List.of()))
        .orElse(null);
  }
}
