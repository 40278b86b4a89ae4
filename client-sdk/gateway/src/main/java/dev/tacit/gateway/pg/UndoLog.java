package dev.tacit.gateway.pg;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** What a rollback undoes on the connection itself: its settings, cursors and locks. */
final class UndoLog {
  private final Deque<Entry> entries = new ArrayDeque<>();

  private record Entry(@Nullable String savepoint, Runnable undo) {}

  void add(Runnable undo) {
    entries.push(new Entry(null, undo));
  }

  void mark(String savepoint) {
    entries.push(new Entry(savepoint, () -> {}));
  }

  /** Forgets that savepoint and the later ones, and keeps what was done since. */
  void release(String savepoint) {
    for (Iterator<Entry> each = entries.iterator(); each.hasNext(); ) {
      String name = each.next().savepoint;
      if (name != null) {
        each.remove();
        if (name.equalsIgnoreCase(savepoint)) {
          return;
        }
      }
    }
  }

  /** With null, to the start. */
  void rollBack(@Nullable String savepoint) {
    while (!entries.isEmpty()
        && (savepoint == null || !savepoint.equalsIgnoreCase(entries.element().savepoint))) {
      entries.pop().undo.run();
    }
  }

  void clear() {
    entries.clear();
  }
}
