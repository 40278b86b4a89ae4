package dev.tacit.planner.scan.rule;

import dev.tacit.circuit.Balancing;
import dev.tacit.planner.rel.CircuitCost;
import dev.tacit.planner.rel.CircuitNode;
import dev.tacit.planner.scan.column.AxisEntry;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** The sums of some measures over the rows of its input, before their scans are laid out. */
final class Totals extends CircuitNode {
  final ScanChooser table;

  /** The axis of measures, and any masks that a round adds to the step's own. */
  private final Factors own;

  Totals(RelNode rows, Factors own, ScanChooser table) {
    super(rows);
    this.own = own;
    this.table = table;
  }

  Totals over(RelNode rows) {
    return new Totals(rows, own, table);
  }

  /** Gives Volcano each layout of one kind; see {@link Contraction#layouts}. */
  void offer(RelOptRuleCall call, boolean late) {
    Factors all = Factors.of(getInput(0), table.stored.graph).and(own.masks(), own.axes());
    table
        .contraction
        .layouts(all.masks(), all.axes(), late)
        .forEach(
            layout ->
                call.transformTo(
                    new Scans(getInput(0), layout, table.budget(), call.getRule().toString())));
  }

  @Override
  protected int depth(int below) {
    int masked =
        Balancing.depth(
            IntStream.concat(
                IntStream.of(below), own.masks().stream().mapToInt(mask -> mask.depth)));
    return 1 + own.axes().stream().mapToInt(Keys::depth).reduce(masked, Math::max);
  }

  @Override
  public CircuitCost cost() {
    return CircuitCost.UNPLANNED;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return over(sole(inputs));
  }

  @Override
  protected void describe(RelWriter writer) {
    writer.item("sums", (long) AxisEntry.count(own.axes()));
  }
}
