package dev.tacit.sql.type;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Supplier;

/**
 * The time zone of the statement at hand. It belongs to the thread, as {@link Deadline} does, since
 * typing runs in Calcite's callbacks. Expressions name their zone, so evaluating them never reads
 * it.
 */
public final class SessionZone {
  private static final ThreadLocal<ZoneId> CURRENT = ThreadLocal.withInitial(() -> ZoneOffset.UTC);

  private SessionZone() {}

  public static <T> T within(ZoneId zone, Supplier<T> work) {
    ZoneId outer = CURRENT.get();
    CURRENT.set(zone.normalized());
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  public static ZoneId current() {
    return CURRENT.get();
  }
}
