package dev.tacit.planner.rel;

import dev.tacit.sql.optimizer.PlanNode;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** An operator of a plan that runs under encryption. */
public abstract class CircuitNode extends PlanNode {
  protected CircuitNode(RelOptCluster cluster, List<RelNode> inputs) {
    super(cluster, inputs);
  }

  protected CircuitNode(RelNode input) {
    this(input.getCluster(), List.of(input));
  }

  /** Its {@link Depth}, given that of its deepest input. */
  protected abstract int depth(int below);

  /**
   * Without that of its inputs. A node that only describes rows is paid for by the one that sums
   * them.
   */
  public CircuitCost cost() {
    return CircuitCost.FREE;
  }

  @Override
  public final RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery query) {
    return cost();
  }
}
