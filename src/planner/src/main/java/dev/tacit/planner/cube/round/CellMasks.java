package dev.tacit.planner.cube.round;

import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.rel.Masks;
import dev.tacit.protocol.plan.Atom;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** The cells of a cube that meet its secret conditions. */
final class CellMasks extends Masks {
  final Condition.And conjuncts;

  CellMasks(RelNode cells, Condition.And conjuncts, boolean chained) {
    super(cells, chained);
    this.conjuncts = conjuncts;
  }

  /** Offers these masks with an equivalent condition, if it is another. */
  void replace(RelOptRuleCall call, Condition changed) {
    if (!changed.equals(conjuncts)) {
      call.transformTo(new CellMasks(getInput(0), (Condition.And) changed, chained));
    }
  }

  /**
   * The condition as a circuit is to evaluate it, which joins the parts of an AND at the least
   * depth.
   */
  Condition.And condition() {
    return !chained || conjuncts.parts().size() < 2
        ? conjuncts
        : (Condition.And)
            conjuncts.parts().stream()
                .reduce((a, b) -> new Condition.And(List.of(a, b)))
                .orElseThrow();
  }

  /** At least one lookup each. A layout may cut a dimension into digits, which takes more. */
  @Override
  protected List<Integer> depths() {
    return Collections.nCopies(conjuncts.parts().size(), 1);
  }

  @Override
  protected Masks independent() {
    return new CellMasks(getInput(0), conjuncts, false);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new CellMasks(sole(inputs), conjuncts, chained);
  }

  @Override
  protected void describe(RelWriter writer) {
    writer.item("conditions", text(conjuncts.parts()));
    super.describe(writer);
  }

  private static String text(List<Condition> parts) {
    return parts.stream().map(CellMasks::text).collect(Collectors.joining(", "));
  }

  private static String text(Condition condition) {
    if (condition instanceof Condition.Compare compare) {
      Atom atom = compare.atom();
      return "d"
          + atom.dimension()
          + " "
          + atom.comparison()
          + (atom.parameter() == Atom.CHOSEN ? " ?" : " $" + atom.parameter());
    }
    return condition instanceof Condition.IsTrue flag
        ? "d" + flag.dimension()
        : condition.getClass().getSimpleName() + "(" + text(condition.parts()) + ")";
  }
}
