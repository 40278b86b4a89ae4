package dev.tacit.sql.resolve;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/** Marks the rows of a FROM item in a plan, so that a subquery can name its columns. */
final class FromItem extends SingleRel {
  final int number;

  FromItem(RelNode rows, int number) {
    super(rows.getCluster(), rows.getTraitSet(), rows);
    this.number = number;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new FromItem(sole(inputs), number);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("item", number);
  }
}
