package dev.tacit.planner.cube.round;

import dev.tacit.planner.rel.CircuitCost;
import dev.tacit.planner.rel.CircuitNode;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** The totals of a cube, by one circuit. */
final class CubeRound extends CircuitNode {
  final Priced priced;

  /** The name of the rule that offered it. */
  final String rule;

  CubeRound(RelNode cells, Priced priced, String rule) {
    super(cells);
    this.priced = priced;
    this.rule = rule;
  }

  @Override
  protected int depth(int below) {
    return priced.depth();
  }

  @Override
  public CircuitCost cost() {
    return priced.cost();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new CubeRound(sole(inputs), priced, rule);
  }

  @Override
  protected void describe(RelWriter writer) {
    priced
        .runnable()
        .map(offer -> offer.scheduled().round())
        .ifPresent(round -> writer.item("layout", round.strategy()).item("ring", round.ring()));
    writer.item("depth", priced.depth());
  }
}
