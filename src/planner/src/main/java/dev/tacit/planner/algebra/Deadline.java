package dev.tacit.planner.algebra;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The time limit on planning, for work that no {@link SqlLimit} foresees. It belongs to the thread,
 * since the work runs through Calcite's callbacks, and loops that can run long check it.
 */
public final class Deadline {
  /** For each of parsing, resolving and splitting a statement. */
  public static final Duration STATEMENT = Duration.ofSeconds(20);

  /** For choosing the circuits of a template, which reads every cell of its cubes. */
  public static final Duration CIRCUITS = Duration.ofMinutes(2);

  private static final ThreadLocal<@Nullable Deadline> CURRENT = new ThreadLocal<>();

  private final long start = System.nanoTime();
  private final Duration limit;

  private Deadline(Duration limit) {
    this.limit = limit;
  }

  /** Runs {@code work} under the limit, or under the one that already holds on this thread. */
  public static <T> T within(Duration limit, Supplier<T> work) {
    Deadline outer = CURRENT.get();
    CURRENT.set(outer == null ? new Deadline(limit) : outer);
    try {
      return work.get();
    } catch (StackOverflowError e) {
      // Calcite recurses on a few chains before they can be measured.
      throw SqlLimit.NESTING.exceeded();
    } finally {
      CURRENT.set(outer);
    }
  }

  public static void check() {
    Deadline current = CURRENT.get();
    if (current != null && System.nanoTime() - current.start >= current.limit.toNanos()) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "Planning the query took over "
              + current.limit.toSeconds()
              + " s. Simplify it, or ask for less in one query.");
    }
  }
}
