package dev.tacit.service.query;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Problem;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.protocol.wire.QueryStatus.State;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.web.Problems;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * A job that this replica holds, from its wait in the queue until its outcome is delivered or
 * stored.
 */
final class Job {
  final Ticket ticket;
  final long arrived = System.nanoTime();

  /** Whether it has a row in the catalog. It changes only under the job's lock. */
  volatile boolean stored;

  volatile boolean started;
  volatile double progress;

  /**
   * Set when it goes to another replica, or was ended there; its outcome here then counts for
   * nothing.
   */
  volatile boolean handedOver;

  /** When storing its outcome may be tried next, by {@link System#nanoTime}. */
  volatile long retryAt = arrived;

  private final Supplier<byte[]> body;
  private final CompletableFuture<byte[]> outcome = new CompletableFuture<>();

  Job(Ticket ticket, Supplier<byte[]> body) {
    this.ticket = ticket;
    this.body = body;
  }

  byte[] body() {
    return body.get();
  }

  void run(Supplier<Executor.Execution> open) {
    try (Executor.Execution execution = open.get()) {
      // Closing an execution stops the engine before its next operation.
      var unused =
          outcome.whenComplete(
              (result, failure) -> {
                if (failure != null) {
                  execution.close();
                }
              });
      outcome.complete(Bundle.write(execution.run(share -> progress = share)));
    } catch (RuntimeException | OutOfMemoryError e) {
      if (!ended()) {
        fail(Problems.describe(e));
      }
    }
  }

  /** A job that has ended keeps its outcome. */
  void fail(TacitException failure) {
    outcome.completeExceptionally(failure);
  }

  boolean ended() {
    return outcome.isDone();
  }

  /** The status once the job has ended or the time is up. */
  QueryStatus await(Duration patience) {
    try {
      Uninterruptibles.getUninterruptibly(outcome, patience);
      return new QueryStatus(ticket.id(), State.SUCCEEDED, 1, null);
    } catch (ExecutionException e) {
      TacitException cause = (TacitException) requireNonNull(e.getCause());
      return new QueryStatus(
          ticket.id(),
          cause.code() == ErrorCode.CANCELLED ? State.CANCELLED : State.FAILED,
          progress,
          new Problem(cause.code().name(), cause.getMessage()));
    } catch (TimeoutException e) {
      return new QueryStatus(ticket.id(), started ? State.RUNNING : State.QUEUED, progress, null);
    }
  }

  /** Of a job that has succeeded. */
  byte[] result() {
    return outcome.join();
  }

  static TacitException cancelled() {
    return new TacitException(
        ErrorCode.CANCELLED, "The query was cancelled. Submit it again to run it.");
  }
}
