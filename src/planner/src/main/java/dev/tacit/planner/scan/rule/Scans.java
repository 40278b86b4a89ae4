package dev.tacit.planner.scan.rule;

import dev.tacit.planner.rel.CircuitCost;
import dev.tacit.planner.rel.CircuitNode;
import dev.tacit.planner.rel.Depth;
import dev.tacit.planner.scan.pack.Contraction;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** Totals, in one layout. */
final class Scans extends CircuitNode {
  final Contraction.Layout layout;

  /** The name of the rule that offered it. */
  final String rule;

  private final int budget;

  Scans(RelNode rows, Contraction.Layout layout, int budget, String rule) {
    super(rows);
    this.layout = layout;
    this.budget = budget;
    this.rule = rule;
  }

  @Override
  protected int depth(int below) {
    return layout.depth();
  }

  @Override
  public CircuitCost cost() {
    return new CircuitCost(Math.max(0, Depth.of(this) - budget), layout.seconds(), layout.bytes());
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Scans(sole(inputs), layout, budget, rule);
  }

  @Override
  protected void describe(RelWriter writer) {
    writer
        .item("masks", layout.describe())
        .itemIf("bundle", layout.bundle(), layout.bundle() > 1)
        .item("depth", layout.depth());
  }
}
