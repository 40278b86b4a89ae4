package dev.tacit.planner.scan;

import dev.tacit.planner.split.Query;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A query that reads encrypted tables.
 *
 * @param steps the plan of each step on such tables, by its number
 */
public record ScanPlan(Query query, Map<Integer, StepPlan> steps) {
  public Stream<Scan> scans() {
    return steps.values().stream().flatMap(StepPlan::scans);
  }
}
