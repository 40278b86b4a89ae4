package dev.tacit.planner.cube.round;

import com.google.common.collect.Streams;
import dev.tacit.planner.cube.Condition;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.sql.optimizer.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Takes two bounds on one value at the depth of one: those below the upper, less those below the
 * lower.
 *
 * <pre>
 * before: CellMasks(x >= ?1, x &lt; ?2)
 * after:  CellMasks((x &lt; ?2) - (x &lt; ?1))
 * </pre>
 */
final class BoundsAsSubtraction extends Rule {
  BoundsAsSubtraction() {
    super(pattern -> pattern.operand(CellMasks.class).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    CellMasks masks = call.rel(0);
    masks.replace(call, paired(masks.conjuncts));
  }

  private static Condition paired(Condition condition) {
    if (condition instanceof Condition.Sum
        || (condition instanceof Condition.Or or && or.disjoint())) {
      // The paths of a tree share their tests, which would be lost in pairs.
      return condition.map(path -> path.map(BoundsAsSubtraction::paired));
    }
    Condition mapped = condition.map(BoundsAsSubtraction::paired);
    if (!(mapped instanceof Condition.And)) {
      return mapped;
    }
    List<Condition> ranges = new ArrayList<>();
    List<Condition> rest = new ArrayList<>(mapped.parts());
    Map<Integer, List<Atom>> byDimension =
        rest.stream()
            .filter(Condition.Compare.class::isInstance)
            .flatMap(Condition::atoms)
            .collect(Collectors.groupingBy(Atom::dimension, TreeMap::new, Collectors.toList()));
    for (List<Atom> atoms : byDimension.values()) {
      Streams.forEachPair(
          atoms.stream().filter(atom -> atom.comparison().lowerBound()),
          atoms.stream().filter(atom -> atom.comparison().upperBound()),
          (lower, upper) -> ranges.add(new Condition.Between(lower, upper)));
    }
    rest.removeAll(
        ranges.stream().flatMap(range -> range.parts().stream()).collect(Collectors.toSet()));
    return new Condition.And(Stream.concat(ranges.stream(), rest.stream()).toList());
  }
}
