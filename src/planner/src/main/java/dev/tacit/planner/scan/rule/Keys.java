package dev.tacit.planner.scan.rule;

import dev.tacit.circuit.Balancing;
import dev.tacit.planner.rel.CircuitNode;
import dev.tacit.planner.scan.column.AxisEntry;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/**
 * Sorts the rows of its input by their join and group keys: for each digit, a mask for each of its
 * values.
 */
final class Keys extends CircuitNode {
  final List<List<AxisEntry>> axes;

  Keys(RelNode input, List<List<AxisEntry>> axes) {
    super(input);
    this.axes = axes;
  }

  static int depth(List<AxisEntry> axis) {
    return axis.stream()
        .mapToInt(
            entry -> Balancing.depth(entry.factors().stream().mapToInt(factor -> factor.depth)))
        .max()
        .orElse(0);
  }

  /** Each digit of a masked input is itself masked. */
  @Override
  protected int depth(int below) {
    return Balancing.depth(
        axes.stream()
            .mapToInt(Keys::depth)
            .map(own -> below == 0 ? own : Math.max(own, below) + 1));
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Keys(sole(inputs), axes);
  }

  @Override
  protected void describe(RelWriter writer) {
    writer.item("groups", (long) AxisEntry.count(axes));
  }
}
