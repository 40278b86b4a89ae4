package dev.tacit.planner.scan.outcome;

import dev.tacit.protocol.error.TacitException;

/** Why a step has no plan as it stands. */
public sealed interface Obstacle {
  /**
   * No scan can do one source's part, but the client could, from that source's matching rows.
   *
   * @param refusal what to say if it cannot either
   */
  record Unfit(int source, TacitException refusal) implements Obstacle {}

  /** No plan fits the table's depth. */
  record TooDeep(String table, int atLeast) implements Obstacle {}
}
