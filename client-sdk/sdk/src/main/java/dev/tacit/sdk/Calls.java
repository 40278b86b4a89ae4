package dev.tacit.sdk;

import com.google.common.base.Throwables;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.OutOfMemory;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.call.Activity;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The calls that run on a client's own threads. */
final class Calls implements AutoCloseable {
  private final Map<Activity, CompletableFuture<?>> running = new ConcurrentHashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "tacit-query");
            thread.setDaemon(true);
            return thread;
          });

  <T> void start(CompletableFuture<T> future, Activity activity, Supplier<T> work) {
    running.put(activity, future);
    threads.execute(
        () -> {
          try {
            future.complete(work.get());
          } catch (OutOfMemoryError e) {
            future.completeExceptionally(OutOfMemory.refusal());
          } catch (RuntimeException | Error e) {
            future.completeExceptionally(e);
          } finally {
            running.remove(activity);
          }
        });
  }

  /** On the client's own thread, so that closing the client waits for an upload to be withdrawn. */
  <T> T await(String ifCutShort, Activity activity, Supplier<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    start(result, activity, work);
    try {
      return result.get();
    } catch (InterruptedException e) {
      activity.cancel();
      Thread.currentThread().interrupt();
      throw new TacitException(ErrorCode.CANCELLED, "The call was interrupted. " + ifCutShort, e);
    } catch (CancellationException e) {
      throw new TacitException(ErrorCode.CANCELLED, "The client was closed. " + ifCutShort, e);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  boolean closed() {
    return threads.isShutdown();
  }

  /** Cancels them, and gives them a moment to tell the service. */
  @Override
  public void close() {
    running.forEach(
        (activity, future) -> {
          activity.cancel();
          future.cancel(false);
        });
    threads.shutdown();
    try {
      threads.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
