package dev.tacit.sdk.query;

import dev.tacit.sdk.call.Activity;
import java.util.concurrent.locks.LockSupport;

/** The reader of a stream, and whether it has got any rows. */
final class Delivery implements PageSink {
  private static final long SHORTEST_WAIT_NANOS = 100_000;
  private static final long LONGEST_WAIT_NANOS = 50_000_000;

  final int pageRows;
  private final PageSink sink;
  private boolean begun;

  Delivery(PageSink sink, int rowCap) {
    this.sink = sink;
    this.pageRows = Math.max(1, rowCap);
  }

  @Override
  public void put(Answer page) {
    begun = true;
    sink.put(page);
  }

  @Override
  public boolean full() {
    return sink.full();
  }

  boolean begun() {
    return begun;
  }

  /** Its wait follows the reader closely, so no request may come after it. */
  void putAndWait(Answer page, Activity activity) {
    activity.checkWanted();
    put(page);
    for (long wait = SHORTEST_WAIT_NANOS; full(); wait = Math.min(2 * wait, LONGEST_WAIT_NANOS)) {
      activity.checkWanted();
      LockSupport.parkNanos(wait);
    }
  }
}
