package dev.tacit.sql.optimizer;

import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;

/**
 * A plan that rules have worked on.
 *
 * @param rules the names of those that fired, each once
 */
public record Optimized(RelNode plan, List<String> rules) {
  /** A plan as Calcite prints it. */
  public static String text(RelNode plan) {
    return RelOptUtil.toString(plan).stripTrailing();
  }
}
