package dev.tacit.sdk.call;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;

/** What one call has done so far, and whether its caller still wants it. */
public final class Activity {
  private static final long POLL_MILLIS = 50;

  private final long started = System.nanoTime();
  private final AtomicLong bytesSent = new AtomicLong();
  private final AtomicLong bytesReceived = new AtomicLong();
  private final AtomicInteger rounds = new AtomicInteger();
  private volatile int expectedRounds = 1;
  private volatile double withinRound;
  private volatile boolean cancelled;
  private volatile List<AccessPath> paths = List.of();
  private volatile long wholeColumnBytes;
  private volatile boolean verified;
  private final List<String> renewed = new CopyOnWriteArrayList<>();

  public final PrivacyLog privacy = new PrivacyLog();

  /** For the thread that makes the requests. */
  public final Pacer pacer;

  public Activity() {
    this(Pacer.Clock.SYSTEM);
  }

  public Activity(Pacer.Clock clock) {
    this.pacer = new Pacer(clock, this::checkWanted);
  }

  public void transferred(long sent, long received) {
    bytesSent.addAndGet(sent);
    bytesReceived.addAndGet(received);
  }

  public void expect(int moreRounds) {
    expectedRounds = rounds.get() + moreRounds;
  }

  public void advanced(double shareOfRound) {
    withinRound = shareOfRound;
  }

  public void roundEnded() {
    withinRound = 0;
    rounds.incrementAndGet();
  }

  public double progress() {
    return Math.min(1, (rounds.get() + withinRound) / expectedRounds);
  }

  public void cancel() {
    cancelled = true;
  }

  public boolean cancelled() {
    return cancelled;
  }

  /** Runs work under a lock, and gives up waiting for that if it is cancelled. */
  public <T> T holding(Lock lock, Supplier<T> work) {
    try {
      while (!lock.tryLock(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        checkWanted();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cancellation();
    }
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  private static TacitException cancellation() {
    return new TacitException(ErrorCode.CANCELLED, "The query was cancelled.");
  }

  public void checkWanted() {
    if (cancelled || Thread.currentThread().isInterrupted()) {
      throw cancellation();
    }
  }

  /** Since the call began. */
  public double seconds() {
    return TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - started) / 1e6;
  }

  /** {@code bytes} are those that the steps read of whole columns. */
  public void took(List<AccessPath> steps, long bytes) {
    paths = steps;
    wholeColumnBytes = bytes;
  }

  /** The answer has passed a check that read so many more bytes of whole columns. */
  public void verifiedBy(long bytes) {
    took(paths, wholeColumnBytes + bytes);
    verified = true;
  }

  /** Its query has built a view or a cube again, before it ran. */
  public void renewed(String what) {
    renewed.add(what);
  }

  public List<String> renewed() {
    return List.copyOf(renewed);
  }

  public long wholeColumnBytes() {
    return wholeColumnBytes;
  }

  public boolean verified() {
    return verified;
  }

  /** That of each step of its query. */
  public List<AccessPath> paths() {
    return paths;
  }

  public int rounds() {
    return rounds.get();
  }

  public long bytesSent() {
    return bytesSent.get();
  }

  public long bytesReceived() {
    return bytesReceived.get();
  }
}
