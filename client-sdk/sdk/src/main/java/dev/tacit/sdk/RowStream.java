package dev.tacit.sdk;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterators;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.query.PageSink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query, which come in pages of the row cap. Up to three pages are fetched ahead of
 * the reader. One thread reads it, once; any may close it, which stops the work on the service too.
 *
 * <p>A failure is thrown after the rows that came before it, so the answer is whole only if the
 * stream ends without one.
 */
public final class RowStream implements Iterable<Row>, AutoCloseable {
  private final Activity activity;
  private final Deque<List<Row>> pages = new ArrayDeque<>();
  private List<QueryResult.Column> columns = List.of();
  private boolean begun;
  private boolean ended;
  private @Nullable Throwable failure;

  /** Takes the rows before those of the last request. */
  final PageSink sink =
      new PageSink() {
        @Override
        public void put(Answer page) {
          add(ApiTypes.result(page, activity));
        }

        @Override
        public boolean full() {
          synchronized (RowStream.this) {
            return pages.size() > 1;
          }
        }
      };

  /** {@code rest} gives the last rows. */
  RowStream(Activity activity, CompletionStage<QueryResult> rest) {
    this.activity = activity;
    rest.whenComplete(this::end);
  }

  /** Waits for the first page. */
  public synchronized List<QueryResult.Column> columns() {
    if (!begun) {
      awaitPage();
    }
    return columns;
  }

  /** Waits for the next rows, and returns them. The list is empty only at the end. */
  public synchronized List<Row> nextPage() {
    awaitPage();
    return pages.isEmpty() ? List.of() : pages.remove();
  }

  /** Waits that long at most, and says whether {@link #nextPage} now has no need to. */
  public synchronized boolean await(long time, TimeUnit unit) {
    long began = System.nanoTime();
    try {
      for (long left = unit.toNanos(time);
          pages.isEmpty() && !ended && left > 0;
          left = unit.toNanos(time) - (System.nanoTime() - began)) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      close();
    }
    return ended || !pages.isEmpty();
  }

  /** Goes through the rows of the pages that are not yet taken. */
  @Override
  public Iterator<Row> iterator() {
    return Iterators.concat(
        Stream.generate(this::nextPage)
            .takeWhile(page -> !page.isEmpty())
            .map(List::iterator)
            .iterator());
  }

  /** What it has taken so far. */
  public QueryResult.Stats stats() {
    return ApiTypes.stats(activity);
  }

  /** If rows are left, reading on fails with {@link ErrorCode#CANCELLED}. */
  @Override
  public synchronized void close() {
    activity.cancel();
    if (!ended || !pages.isEmpty()) {
      pages.clear();
      ended = true;
      failure = new CancellationException();
      notifyAll();
    }
  }

  private void awaitPage() {
    await(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    if (pages.isEmpty() && failure instanceof CancellationException) {
      throw new TacitException(ErrorCode.CANCELLED, "The query was cancelled before its last row.");
    } else if (pages.isEmpty() && failure != null) {
      Throwables.throwIfUnchecked(failure);
      throw new IllegalStateException(failure);
    }
  }

  private synchronized void add(QueryResult page) {
    if (!ended) {
      begun = true;
      columns = page.columns();
      if (!page.rows().isEmpty()) {
        pages.add(page.rows());
      }
      notifyAll();
    }
  }

  private synchronized void end(@Nullable QueryResult last, @Nullable Throwable thrown) {
    if (last != null) {
      add(last);
    } else if (!ended) {
      failure = thrown;
    }
    ended = true;
    notifyAll();
  }
}
