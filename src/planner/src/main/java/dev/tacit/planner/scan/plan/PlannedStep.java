package dev.tacit.planner.scan.plan;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.prepared.CubeRead;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.sql.split.Step;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A step on encrypted tables, with its plan and the scans that first look for failing rows. */
public record PlannedStep(Step step, StepPlan plan, List<FailureCheck> checks) {
  /**
   * An older CPU takes the whole price of a circuit, and a current one half. A path is chosen by
   * what lies between, so that it is the same on every machine.
   */
  private static final double SHARE_OF_PRICE = 0.7;

  /** One for each round. */
  public Stream<Scan> scans() {
    return Stream.concat(
            checks.stream().flatMap(FailureCheck::scans),
            Collections.nCopies(step.descents(), plan).stream().flatMap(StepPlan::scans))
        .filter(scan -> scan.table().rows() > 0);
  }

  /** An estimate of the CPU time of its rounds, for client and service together. */
  public double seconds() {
    if (plan instanceof StepPlan.OnCube cube) {
      CubeRead read = cube.read();
      return read.rounds() * seconds(read.price(), read.requestBytes() + read.replyBytes());
    }
    return scans().mapToDouble(scan -> seconds(scan.cpuSeconds(), 0)).sum()
        + plan.fetches().mapToDouble(fetch -> seconds(fetch.cost(), fetch.bytes())).sum();
  }

  /** That of one round, from its price. */
  public static double seconds(double price, long bytes) {
    return SHARE_OF_PRICE * price + Costs.exchange(bytes);
  }
}
