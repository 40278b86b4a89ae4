package dev.tacit.gateway.user;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.RowStream;
import dev.tacit.sdk.StatementKind;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A user's query whose rows come in pages. It counts among their statements until it is closed. */
public final class StreamedQuery implements Awaited, AutoCloseable {
  private final RowStream rows;
  private final Semaphore permit;
  private final Runnable requireUser;
  private final Consumer<@Nullable ErrorCode> audit;
  private boolean audited;
  private boolean closed;

  /** {@code audit} takes null before the first rows are given, and the code of a failure. */
  StreamedQuery(
      RowStream rows, Semaphore permit, Runnable requireUser, Consumer<@Nullable ErrorCode> audit) {
    this.rows = rows;
    this.permit = permit;
    this.requireUser = requireUser;
    this.audit = audit;
  }

  @Override
  public StatementKind kind() {
    return StatementKind.QUERY;
  }

  @Override
  public boolean await(long millis) {
    return rows.await(millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public void cancel() {
    rows.close();
  }

  /** Known once a page has come. */
  public List<QueryResult.Column> columns() {
    return rows.columns();
  }

  public QueryResult.Stats stats() {
    return rows.stats();
  }

  /**
   * Waits for the next rows, which a user who was revoked in the meantime does not get. They are
   * none at the end. That, and any failure, closes it.
   */
  public List<Row> nextPage() {
    boolean goesOn = false;
    try {
      List<Row> page = take();
      if (!audited) {
        audit.accept(null);
        audited = true;
      }
      requireUser.run();
      goesOn = !page.isEmpty();
      return page;
    } finally {
      if (!goesOn) {
        close();
      }
    }
  }

  private List<Row> take() {
    try {
      return rows.nextPage();
    } catch (RuntimeException | OutOfMemoryError e) {
      TacitException failure = Failures.ofClient(e);
      audit.accept(failure.code());
      throw failure;
    }
  }

  @Override
  public void close() {
    rows.close();
    if (!closed) {
      closed = true;
      permit.release();
    }
  }
}
