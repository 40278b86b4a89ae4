package dev.tacit.sdk;

import dev.tacit.sdk.call.Activity;
import java.util.concurrent.CompletableFuture;

/** A query in progress. Cancelling it stops the work on the service too, within about a second. */
public final class RunningQuery extends CompletableFuture<QueryResult> {
  private final Activity activity;

  private final Runnable onCancel;

  RunningQuery(Activity activity, Runnable onCancel) {
    this.onCancel = onCancel;
    this.activity = activity;
  }

  /** From 0 to 1. */
  public double progress() {
    return isDone() && !isCompletedExceptionally() ? 1 : activity.progress();
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    if (!isDone()) {
      onCancel.run();
    }
    activity.cancel();
    return super.cancel(mayInterruptIfRunning);
  }
}
