package dev.tacit.planner.scan.plan;

import dev.tacit.planner.scan.pack.Scan;
import java.util.List;
import java.util.stream.Stream;

/** How one step runs on encrypted tables. */
public sealed interface StepPlan permits StepPlan.Aggregates, RowScan {
  Stream<AggregateScan.Pass> passes();

  default Stream<Scan> scans() {
    return passes().flatMap(pass -> pass.scans().stream());
  }

  /**
   * One aggregate for counts and sums or for percentiles, or one for each branch of the argument of
   * MIN or MAX.
   */
  record Aggregates(List<AggregateScan> branches) implements StepPlan {
    @Override
    public Stream<AggregateScan.Pass> passes() {
      return branches.stream().flatMap(AggregateScan::passes);
    }
  }
}
