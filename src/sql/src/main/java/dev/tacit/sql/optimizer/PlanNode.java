package dev.tacit.sql.optimizer;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * One of Tacit's own relational operators. It equals only itself, and Calcite sees none of its
 * columns.
 */
public abstract class PlanNode extends AbstractRelNode {
  private final List<RelNode> inputs;

  protected PlanNode(RelOptCluster cluster, List<RelNode> inputs) {
    super(cluster, cluster.traitSet());
    this.inputs = new ArrayList<>(inputs);
  }

  /** Adds what a printed plan shows of this node. */
  protected abstract void describe(RelWriter writer);

  @Override
  public final RelWriter explainTerms(RelWriter writer) {
    inputs.forEach(input -> writer.input("input", input));
    describe(writer);
    return writer;
  }

  @Override
  public final List<RelNode> getInputs() {
    return List.copyOf(inputs);
  }

  @Override
  public final void replaceInput(int index, RelNode input) {
    inputs.set(index, input);
  }

  @Override
  protected final RelDataType deriveRowType() {
    return getCluster().getTypeFactory().builder().add("row", SqlTypeName.ANY).build();
  }

  @Override
  public final boolean deepEquals(@Nullable Object other) {
    return equals(other);
  }

  @Override
  public final int deepHashCode() {
    return hashCode();
  }
}
