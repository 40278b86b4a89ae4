package dev.tacit.gateway.user;

import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.StatementKind;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A user's statement, from its start until its answer is taken. */
public final class RunningStatement implements Awaited {
  private final StatementKind kind;
  private final RunningQuery query;
  private final CompletableFuture<QueryResult> audited;
  private final List<String> notes;
  private final Runnable requireUser;

  RunningStatement(
      StatementKind kind,
      RunningQuery query,
      CompletableFuture<QueryResult> audited,
      List<String> notes,
      Runnable requireUser) {
    this.kind = kind;
    this.query = query;
    this.audited = audited;
    this.notes = notes;
    this.requireUser = requireUser;
  }

  @Override
  public StatementKind kind() {
    return kind;
  }

  @Override
  public double progress() {
    return query.progress();
  }

  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public void cancel() {
    query.cancel(true);
  }

  /** Whether it has ended, in any way, within that time. */
  @Override
  public boolean await(long millis) {
    try {
      audited.handle((result, failure) -> true).get(millis, TimeUnit.MILLISECONDS);
      return true;
    } catch (InterruptedException e) {
      cancel();
      Thread.currentThread().interrupt();
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  /** Waits for the answer. A user who was revoked in the meantime does not get it. */
  public QueryResult result() {
    QueryResult result;
    try {
      result = audited.join();
    } catch (CompletionException e) {
      throw Failures.of(e);
    }
    requireUser.run();
    return result;
  }
}
