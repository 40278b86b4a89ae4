package dev.tacit.planner.scan;

import java.util.List;
import java.util.stream.Stream;

/** How one step runs on encrypted tables. */
public sealed interface StepPlan permits StepPlan.Aggregates, RowScan {
  Stream<Scan> scans();

  /**
   * One aggregate for counts and sums or for percentiles, or one for each branch of the argument of
   * MIN or MAX.
   */
  record Aggregates(List<Aggregate> branches) implements StepPlan {
    @Override
    public Stream<Scan> scans() {
      return branches.stream().flatMap(Aggregate::scans);
    }
  }
}
