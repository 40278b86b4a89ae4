package dev.tacit.sdk.call;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Pads the work between two requests of one statement that follows a constant or a result. Its time
 * is the sum of allowances, each of which must follow from the template and public shapes alone.
 * Work that overruns gets twice the time, and again, so that little shows even then.
 */
public final class Pacer {
  private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Clock clock;
  private final Runnable checkWanted;
  private boolean begun;
  private long since;
  private long allowed;

  /** Time, which a test can replace. */
  public interface Clock {
    Clock SYSTEM = new SystemClock();

    long nanos();

    /** May return early. */
    void sleep(long nanos);

    /** The time that work of that allowance gets in this process, now. */
    default long stretch(long nanos) {
      return nanos;
    }
  }

  /** Until the JVM has loaded and compiled it, the same work takes many times as long. */
  private static final class SystemClock implements Clock {
    private static final int COLD_FACTOR = 7;
    private static final long MOST_COLD_NANOS = Duration.ofMillis(120).toNanos();
    private static final int GAPS_PER_STAGE = 4;

    private final AtomicLong gaps = new AtomicLong();

    @Override
    public long nanos() {
      return System.nanoTime();
    }

    @Override
    public void sleep(long nanos) {
      LockSupport.parkNanos(nanos);
    }

    @Override
    public long stretch(long nanos) {
      return nanos
          + Math.min(COLD_FACTOR * nanos, MOST_COLD_NANOS)
              / (1 + gaps.getAndIncrement() / GAPS_PER_STAGE);
    }
  }

  Pacer(Clock clock, Runnable checkWanted) {
    this.clock = clock;
    this.checkWanted = checkWanted;
  }

  /** From here on, the work may follow a secret. */
  public void begin() {
    begun = true;
    since = clock.nanos();
    allowed = LEAST_NANOS;
  }

  /** As {@link #begin}, unless a gap has begun. */
  public void resume() {
    if (!begun) {
      begin();
    }
  }

  /** Adds time for that many items of work. */
  public void allow(long items, long nanosEach) {
    allowed += items * nanosEach;
  }

  /**
   * Waits out the time, if a gap has begun. What comes next, up to the request, follows no secret.
   */
  public void end() {
    if (!begun) {
      return;
    }
    begun = false;
    long padded = clock.stretch(allowed);
    for (long used = clock.nanos() - since; padded < used; ) {
      padded *= 2;
    }
    sleepUntil(since + padded);
  }

  /**
   * Waits for something outside the client, whose time no allowance covers. It looks again after an
   * eighth of a second, and then at twice the time, up to every second, so only that much shows.
   */
  public void restWhile(BooleanSupplier held) {
    end();
    long start = clock.nanos();
    for (long rested = 0; held.getAsBoolean(); ) {
      rested += Math.min(LONGEST_REST_NANOS, Math.max(LONGEST_REST_NANOS / 8, rested));
      sleepUntil(start + rested);
    }
    begin();
  }

  private void sleepUntil(long time) {
    for (long left = time - clock.nanos(); left > 0; left = time - clock.nanos()) {
      checkWanted.run();
      clock.sleep(Math.min(left, SLICE_NANOS));
    }
  }

  /** Makes a request that follows no secret, in the midst of a gap or before the first. */
  public <T> T around(Supplier<T> request) {
    boolean inGap = begun;
    end();
    T result = request.get();
    if (inGap) {
      begin();
    }
    return result;
  }

  /** Does work that follows a secret, in a gap of its own. */
  public void pad(long items, long nanosEach, Runnable work) {
    begin();
    allow(items, nanosEach);
    work.run();
    end();
  }

  /** No request is left for the gap to end in. */
  public void abandon() {
    begun = false;
  }
}
