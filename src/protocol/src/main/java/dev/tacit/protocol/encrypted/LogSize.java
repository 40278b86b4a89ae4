package dev.tacit.protocol.encrypted;

import dev.tacit.protocol.circuit.Powers;

/**
 * The slots of a log for new rows and for deleted ones. They follow from the templates of its
 * changes, so a slot may be empty.
 */
public record LogSize(int added, int removed) {
  public static final LogSize NONE = new LogSize(0, 0);

  public LogSize plus(LogSize other) {
    return new LogSize(added + other.added, removed + other.removed);
  }

  public int slots() {
    return added + removed;
  }

  /** Rounded up so far that a growing log seldom needs another plan. */
  public LogSize coarse() {
    return new LogSize(coarse(added), coarse(removed));
  }

  private static int coarse(int slots) {
    return slots == 0 ? 0 : slots <= 16 ? 16 : Powers.atLeast(Math.max(1024, slots));
  }
}
