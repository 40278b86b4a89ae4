package dev.tacit.files;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Splits a file into cells on another thread, while this one works on the rows before. */
final class ReadAhead implements Source.Sink {
  private static final int BATCH_ROWS = 512;
  private static final long BATCH_CHARACTERS = 1 << 20;

  /** An empty one ends the rows. */
  private final BlockingQueue<List<Row>> batches = new ArrayBlockingQueue<>(4);

  private List<Row> batch = new ArrayList<>();
  private long characters;
  private volatile boolean abandoned;

  @SuppressWarnings("ArrayRecordComponent") // Millions of rows, and never compared.
  private record Row(long position, @Nullable String[] cells) {}

  private ReadAhead() {}

  /** As {@link Source#scan}. The sink gets every row that comes before a fault of the file. */
  static long scan(Source source, int[] fields, Source.Sink sink, Consumer<String> notes) {
    ReadAhead rows = new ReadAhead();
    FutureTask<Long> reading =
        new FutureTask<>(
            () -> {
              try {
                return source.scan(fields, rows, notes);
              } finally {
                rows.end();
              }
            });
    Thread thread = new Thread(reading, "tacit-read-ahead");
    thread.setDaemon(true);
    thread.start();
    try {
      for (List<Row> next = rows.next(reading); !next.isEmpty(); next = rows.next(reading)) {
        for (Row row : next) {
          sink.accept(row.position, row.cells);
        }
      }
      return reading.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TacitException(ErrorCode.CANCELLED, "Reading the file was cancelled.", e);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } finally {
      // An interrupt would close a channel that later passes still need.
      rows.abandoned = true;
      rows.batches.clear();
      Uninterruptibles.joinUninterruptibly(thread);
    }
  }

  /** A reader that ran out of memory may have ended without saying so. */
  private List<Row> next(Future<?> reading) throws InterruptedException {
    while (true) {
      boolean ended = reading.isDone();
      List<Row> next = batches.poll(ended ? 0 : 1, TimeUnit.SECONDS);
      if (next != null || ended) {
        return next == null ? List.of() : next;
      }
    }
  }

  @Override
  public void accept(long position, @Nullable String[] cells) {
    for (String cell : cells) {
      characters += cell == null ? 0 : cell.length();
    }
    batch.add(new Row(position, cells.clone()));
    if (batch.size() == BATCH_ROWS || characters > BATCH_CHARACTERS) {
      handOver();
    }
  }

  private void handOver() {
    if (abandoned) {
      throw new CancellationException();
    }
    Uninterruptibles.putUninterruptibly(batches, batch);
    batch = new ArrayList<>(BATCH_ROWS);
    characters = 0;
  }

  private void end() {
    if (!batch.isEmpty()) {
      handOver();
    }
    handOver();
  }
}
