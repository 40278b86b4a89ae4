package dev.tacit.sdk;

import dev.tacit.sdk.call.Activity;
import java.util.concurrent.CompletableFuture;

/** A query in progress. Cancelling it stops the work on the service too, within about a second. */
public final class RunningQuery extends CompletableFuture<QueryResult> {
  private final Activity activity;

  RunningQuery(Activity activity) {
    this.activity = activity;
  }

  /** From 0 to 1. */
  public double progress() {
    return isDone() && !isCompletedExceptionally() ? 1 : activity.progress();
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    activity.cancel();
    return super.cancel(mayInterruptIfRunning);
  }
}
