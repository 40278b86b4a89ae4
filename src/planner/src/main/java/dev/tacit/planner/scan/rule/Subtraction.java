package dev.tacit.planner.scan.rule;

import dev.tacit.planner.rel.CircuitNode;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** The totals of its first input less those of its second. The client subtracts them. */
final class Subtraction extends CircuitNode {
  Subtraction(RelNode whole, RelNode taken) {
    super(whole.getCluster(), List.of(whole, taken));
  }

  @Override
  protected int depth(int below) {
    return below;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Subtraction(inputs.get(0), inputs.get(1));
  }

  @Override
  protected void describe(RelWriter writer) {}
}
