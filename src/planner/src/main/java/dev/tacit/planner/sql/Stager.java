package dev.tacit.planner.sql;

import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Position;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;

/** Cuts a query at its aggregation. What lies above it becomes the client's stages. */
final class Stager {
  private final Flattener flattener;
  private final Position start;
  private final List<Stage> stages = new ArrayList<>();
  private List<Expr> row = List.of();

  Stager(Flattener flattener, Position start) {
    this.flattener = flattener;
    this.start = start;
  }

  Resolved stage(RelRoot root) {
    Block aggregation = descend(root.rel);
    compute(root.fields.stream().map(field -> row.get(field.getKey())).toList());
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < row.size(); i++) {
      String name = root.validatedRowType.getFieldNames().get(i);
      columns.add(
          new Column(
              name.startsWith("EXPR$") ? "column" + (i + 1) : name, row.get(i).type(), true));
    }
    if (stages.stream()
        .flatMap(stage -> stage.expressions().stream())
        .flatMap(Expr::walk)
        .anyMatch(Expr.Subquery.class::isInstance)) {
      throw start.error(
          ErrorCode.UNSUPPORTED,
          "A subquery cannot follow the aggregation. Run it first, and bind its result as a"
              + " parameter.");
    }
    return new Resolved(aggregation, stages, columns, flattener.tables());
  }

  private Block descend(RelNode rel) {
    if (!aggregates(rel)) {
      throw start.error(
          ErrorCode.UNSUPPORTED,
          "The query returns rows, and only aggregates can run privately. Use COUNT, SUM, AVG, MIN"
              + " or MAX, with GROUP BY if needed.");
    }
    if (rel instanceof Aggregate aggregate
        && !(aggregate.getAggCallList().isEmpty() && aggregates(aggregate.getInput()))) {
      Block aggregation = flattener.aggregation(aggregate);
      row = fields(aggregation.outputs());
      return aggregation;
    }
    Block aggregation = descend(rel.getInput(0));
    if (rel instanceof Project project) {
      compute(flattener.expressions(project.getProjects(), row));
    } else if (rel instanceof Filter filter) {
      stages.add(new Stage.Keep(flattener.expression(filter.getCondition(), row)));
    } else if (rel instanceof Sort sort) {
      stages.add(order(sort));
    } else {
      compute(((Aggregate) rel).getGroupSet().asList().stream().map(row::get).toList());
      stages.add(new Stage.Distinct());
    }
    return aggregation;
  }

  private static boolean aggregates(RelNode rel) {
    return rel instanceof Aggregate
        || ((rel instanceof Project || rel instanceof Filter || rel instanceof Sort)
            && aggregates(rel.getInput(0)));
  }

  private void compute(List<Expr> outputs) {
    stages.add(new Stage.Compute(outputs));
    row = fields(outputs);
  }

  private static List<Expr> fields(List<Expr> outputs) {
    return IntStream.range(0, outputs.size())
        .<Expr>mapToObj(i -> new Expr.Field(i, outputs.get(i).type()))
        .toList();
  }

  private static Stage order(Sort sort) {
    List<Stage.Order.Key> keys = new ArrayList<>();
    for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
      keys.add(
          new Stage.Order.Key(
              key.getFieldIndex(),
              key.direction.isDescending(),
              key.nullDirection == RelFieldCollation.NullDirection.FIRST));
    }
    return new Stage.Order(
        keys,
        sort.offset == null ? 0 : RexLiteral.intValue(sort.offset),
        sort.fetch == null ? null : (long) RexLiteral.intValue(sort.fetch));
  }
}
