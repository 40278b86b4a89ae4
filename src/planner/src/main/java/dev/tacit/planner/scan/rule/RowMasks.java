package dev.tacit.planner.scan.rule;

import com.google.common.base.Joiner;
import dev.tacit.planner.rel.Masks;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.owner.SignedCondition;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** The rows of an encrypted table that meet some conditions. */
final class RowMasks extends Masks {
  final List<RowValue> masks;

  /** What the masks stand for, or nothing once a rule has taken that apart. */
  final List<SignedCondition> conditions;

  RowMasks(RelNode input, List<RowValue> masks, List<SignedCondition> conditions, boolean chained) {
    super(input, chained);
    this.masks = masks;
    this.conditions = conditions;
  }

  RowMasks over(RelNode input) {
    return new RowMasks(input, masks, conditions, chained);
  }

  @Override
  protected List<Integer> depths() {
    return masks.stream().map(mask -> mask.depth).toList();
  }

  @Override
  protected Masks independent() {
    return new RowMasks(getInput(0), masks, conditions, false);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return over(sole(inputs));
  }

  @Override
  protected void describe(RelWriter writer) {
    writer.item("depths", Joiner.on(", ").join(depths()));
    super.describe(writer);
  }
}
