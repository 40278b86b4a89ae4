package dev.tacit.planner.split;

import dev.tacit.planner.algebra.AggregateKind;
import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Expr;
import java.util.List;

/**
 * One template for the service. Its rows are the group keys and then the parts.
 *
 * @param parameters those of the template, from {@code $1} on
 * @param keys the SQL of each group key
 * @param block what the template says
 * @param parts the aggregates: counts and sums, or one MIN or MAX
 */
public record Step(
    String template, List<Parameter> parameters, List<String> keys, List<Part> parts, Block block) {
  /** A comparison with a secret, and the SQL of what is compared. */
  public record Parameter(Expr.Match match, String operand) {}

  /**
   * An aggregate that the service computes.
   *
   * @param index its place among the parts of all steps
   */
  public record Part(int index, AggregateKind kind, String sql) {}
}
