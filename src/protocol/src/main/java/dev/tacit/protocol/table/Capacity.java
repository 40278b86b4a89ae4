package dev.tacit.protocol.table;

import dev.tacit.protocol.plan.Limits;

/**
 * What a service's machines can do.
 *
 * @param secondsPerPrice the CPU time that its engine takes for work that the planner prices at 1 s
 * @param scanSeconds the most that the scans of one query may be priced at
 */
public record Capacity(double secondsPerPrice, long scanSeconds) {
  public static final Capacity DEFAULT = new Capacity(1, Limits.CPU_SECONDS);
}
