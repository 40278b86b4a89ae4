package dev.tacit.service.query;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Problem;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.protocol.wire.QueryStatus.State;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.web.Problems;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One submitted round, from its wait in the queue to its result. */
final class Job {
  private final String id = UUID.randomUUID().toString();
  private final Tenant tenant;
  private final long bytes;
  private final Executor.Execution execution;
  private final CompletableFuture<byte[]> outcome = new CompletableFuture<>();
  private volatile boolean started;
  private volatile double progress;

  /** {@code bytes} is about the memory that its request and reply take. */
  Job(Tenant tenant, long bytes, Executor.Execution execution) {
    this.tenant = tenant;
    this.bytes = bytes;
    this.execution = execution;
  }

  String id() {
    return id;
  }

  Tenant tenant() {
    return tenant;
  }

  long bytes() {
    return bytes;
  }

  void run() {
    started = true;
    try (execution) {
      if (!outcome.isDone()) {
        outcome.complete(Bundle.write(execution.run(share -> progress = share)));
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      outcome.completeExceptionally(Problems.describe(e));
    }
  }

  /** Stops the engine before its next operation. A finished job keeps its result. */
  void cancel() {
    outcome.completeExceptionally(
        new TacitException(
            ErrorCode.CANCELLED, "The query was cancelled. Submit it again to run it."));
    execution.close();
  }

  /** The status once the job has ended or the time is up. */
  QueryStatus await(Duration patience) {
    try {
      outcome.get(patience.toMillis(), TimeUnit.MILLISECONDS);
      return new QueryStatus(id, State.SUCCEEDED, 1, null);
    } catch (ExecutionException e) {
      TacitException cause = (TacitException) requireNonNull(e.getCause());
      return new QueryStatus(
          id,
          cause.code() == ErrorCode.CANCELLED ? State.CANCELLED : State.FAILED,
          progress,
          new Problem(cause.code().name(), cause.getMessage()));
    } catch (TimeoutException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return new QueryStatus(id, started ? State.RUNNING : State.QUEUED, progress, null);
    }
  }

  byte[] result() {
    QueryStatus status = await(Duration.ZERO);
    if (status.state() == State.SUCCEEDED) {
      return outcome.join();
    }
    throw status.error() != null
        ? status.error().toException()
        : new TacitException(
            ErrorCode.NOT_FINISHED, "The query has not finished. Ask for its status until it has.");
  }
}
