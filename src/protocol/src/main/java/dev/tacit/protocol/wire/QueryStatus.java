package dev.tacit.protocol.wire;

import org.jspecify.annotations.Nullable;

/**
 * Where a submitted query stands.
 *
 * @param progress from 0 to 1
 */
public record QueryStatus(String id, State state, double progress, @Nullable Problem error) {
  /** The life of a query. */
  public enum State {
    QUEUED,
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED
  }
}
