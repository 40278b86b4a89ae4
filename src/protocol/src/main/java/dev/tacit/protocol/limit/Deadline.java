package dev.tacit.protocol.limit;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.time.Duration;
import java.util.Comparator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The time limit on planning, for work that no {@link SqlLimit} foresees. It belongs to the thread,
 * since the work runs through Calcite's callbacks, and loops that can run long check it. The same
 * checks end work that is no longer wanted.
 */
public final class Deadline {
  /** For each of parsing, resolving and splitting a statement. */
  public static final Duration STATEMENT = Duration.ofSeconds(20);

  /** For choosing the circuits of a template, which reads every cell of its cubes. */
  public static final Duration CIRCUITS = Duration.ofMinutes(2);

  private static final ThreadLocal<@Nullable Deadline> CURRENT = new ThreadLocal<>();
  private static final ThreadLocal<Runnable> WANTED = ThreadLocal.withInitial(() -> () -> {});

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

  /** Runs {@code work}, and at each check {@code checkWanted}, which throws to end it. */
  public static <T> T cancellable(Runnable checkWanted, Supplier<T> work) {
    Runnable outer = WANTED.get();
    WANTED.set(checkWanted);
    try {
      T result = work.get();
      // Work that tolerates a failure may have taken a cancellation for one.
      checkWanted.run();
      return result;
    } finally {
      WANTED.set(outer);
    }
  }

  public static void check() {
    WANTED.get().run();
    Deadline current = CURRENT.get();
    if (current != null && System.nanoTime() - current.start >= current.limit.toNanos()) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "Planning the query took over "
              + current.limit.toSeconds()
              + " s. Simplify it, or ask for less in one query.");
    }
  }

  /** For the turns of a tight loop, of which it checks a few. */
  public static void check(int turn) {
    if (turn % 4096 == 0) {
      check();
    }
  }

  /** The same order, for a sort that can run long. */
  public static <T extends @Nullable Object> Comparator<T> checking(Comparator<T> order) {
    int[] turns = {0};
    return (a, b) -> {
      check(turns[0]++);
      return order.compare(a, b);
    };
  }
}
