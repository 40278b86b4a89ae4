package dev.tacit.planner.scan.plan;

import dev.tacit.planner.prepared.CubeRead;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.sql.split.Query;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A query that reads encrypted tables.
 *
 * @param steps each step on such tables, by its number
 * @param explainer says how the optimizer came to one of those
 * @param lastResort whether it is slow or may fail on what it finds, since the quick plan reads too
 *     much
 */
public record ScanPlan(
    Query query,
    Map<Integer, PlannedStep> steps,
    IntFunction<Explained> explainer,
    boolean lastResort) {
  public ScanPlan asLastResort() {
    return new ScanPlan(query, steps, explainer, true);
  }

  public Stream<Scan> scans() {
    return steps.values().stream()
        .flatMap(
            step ->
                Stream.concat(
                    step.plan().scans(), step.checks().stream().flatMap(FailureCheck::scans)));
  }

  public boolean reads() {
    return steps.values().stream().anyMatch(step -> step.plan().path() == AccessPath.READ);
  }

  /** What its steps read of cubes. */
  public Stream<CubeRead> cubes() {
    return steps.values().stream()
        .flatMap(
            step ->
                step.plan() instanceof StepPlan.OnCube cube
                    ? Stream.of(cube.read())
                    : Stream.empty());
  }

  public double seconds() {
    return steps.values().stream().mapToDouble(PlannedStep::seconds).sum();
  }
}
