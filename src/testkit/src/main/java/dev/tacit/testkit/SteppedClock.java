package dev.tacit.testkit;

import dev.tacit.sdk.call.Pacer;

/** Time that passes only when it is slept, or when a test says so. */
public final class SteppedClock implements Pacer.Clock {
  public long now;

  /** What the work in each gap takes. */
  public long work;

  @Override
  public long nanos() {
    return now;
  }

  /** A gap asks for this once, when its work is done. */
  @Override
  public long stretch(long nanos) {
    now += work;
    return nanos;
  }

  @Override
  public void sleep(long nanos) {
    now += nanos;
  }
}
