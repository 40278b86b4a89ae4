package dev.tacit.gateway.user;

import dev.tacit.sdk.StatementKind;

/** Work that a user waits for, and may give up on. */
public interface Awaited {
  StatementKind kind();

  /** Whether its outcome is there within that time. */
  boolean await(long millis);

  /** From 0 to 1, or 0 while that is not known. */
  default double progress() {
    return 0;
  }

  /** From any thread. */
  void cancel();
}
