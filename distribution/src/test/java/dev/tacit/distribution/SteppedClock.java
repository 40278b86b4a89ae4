package dev.tacit.distribution;

import dev.tacit.sdk.query.Pacer;

/** Time that passes only when it is slept, or when a test says so. */
final class SteppedClock implements Pacer.Clock {
  long now;

  /** What the work in each gap takes. */
  long work;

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
