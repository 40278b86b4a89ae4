package dev.tacit.planner.scan.rule;

import dev.tacit.planner.rel.Depth;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.mask.Conditions;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.sql.optimizer.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Takes the rows of an OR as all rows, less those that miss every branch. The misses are masks like
 * any other, and so can enter late.
 *
 * <pre>
 * before: Totals
 *           RowMasks(a, b OR c)
 * after:  Subtraction
 *           Totals
 *             RowMasks(a)
 *           Totals
 *             RowMasks(a, NOT b, NOT c)
 * </pre>
 */
final class SubtractMisses extends Rule {
  /** Two scans seldom cost less than one, so they are priced only where depth is short. */
  SubtractMisses() {
    super(
        above ->
            above
                .operand(Totals.class)
                .predicate(totals -> Depth.of(totals) >= totals.table.budget() - 1)
                .oneInput(below -> below.operand(RowMasks.class).anyInputs()));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Totals totals = call.rel(0);
    RowMasks masks = call.rel(1);
    Conditions conditions = totals.table.conditions;
    Function<List<RowValue>, Totals> under =
        factors -> totals.over(new RowMasks(masks.getInput(0), factors, List.of(), false));
    masks.conditions.stream()
        .filter(SignedCondition::connective)
        .max(Comparator.comparingInt(disjunction -> conditions.mask(disjunction).depth))
        .ifPresent(
            deepest -> {
              List<RowValue> others =
                  conditions.factors(
                      masks.conditions.stream().filter(other -> !other.equals(deepest)).toList());
              List<RowValue> missed =
                  Stream.concat(others.stream(), conditions.misses(deepest).stream()).toList();
              call.transformTo(new Subtraction(under.apply(others), under.apply(missed)));
            });
  }
}
