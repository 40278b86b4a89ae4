package dev.tacit.planner.scan.plan;

import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.sql.split.Query;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A query that reads encrypted tables.
 *
 * @param steps the plan of each step on such tables, by its number
 * @param checks those of each such step
 * @param explainer says how the optimizer came to one of those
 */
public record ScanPlan(
    Query query,
    Map<Integer, StepPlan> steps,
    Map<Integer, List<FailureCheck>> checks,
    IntFunction<Explained> explainer) {
  public Stream<Scan> scans() {
    return Stream.concat(
        steps.values().stream().flatMap(StepPlan::scans),
        checks.values().stream().flatMap(List::stream).flatMap(FailureCheck::scans));
  }
}
