package dev.tacit.sdk.cube;

import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.List;

/** Says how the protection of its table changes what a step returns. */
final class RestrictionNotes {
  private RestrictionNotes() {}

  /** None unless the step reads an aggregates-only table. */
  static List<String> of(Step step) {
    TableInfo table = step.restricted().orElse(null);
    if (table == null) {
      return List.of();
    } else if (table.policy().protection() instanceof RowProtection.Exact exact) {
      return List.of(
          table.name()
              + " withholds what has fewer than "
              + exact.minGroup()
              + " rows: such an aggregate is NULL, and such a group is left out, also from a total"
              + " over the groups.");
    }
    RowProtection.Noisy noise = table.policy().noise().orElseThrow();
    List<String> notes =
        new ArrayList<>(
            List.of(
                table.name()
                    + " adds noise to each count and sum"
                    + (step.block().total()
                        ? "."
                        : ", and a group that is too small to tell from that noise is left out,"
                            + " also from a total over the groups and its interval.")));
    if (noise.entity() != null) {
      notes.add(
          "At most "
              + noise.unitRows()
              + " rows of each "
              + noise.entity()
              + " count, and the intervals do not cover the others.");
    }
    step.parts().stream()
        .filter(part -> part.kind() != AggregateKind.COUNT)
        .flatMap(part -> part.aggregate().walk())
        .filter(Expr.ColumnRef.class::isInstance)
        .map(column -> ((Expr.ColumnRef) column).name())
        .distinct()
        .forEach(
            column ->
                noise
                    .boundsOf(column)
                    .ifPresent(
                        bounds ->
                            notes.add(
                                "Values of "
                                    + column
                                    + " count as no less than "
                                    + bounds.low().toPlainString()
                                    + " and no more than "
                                    + bounds.high().toPlainString()
                                    + ", in the intervals too.")));
    return notes;
  }
}
