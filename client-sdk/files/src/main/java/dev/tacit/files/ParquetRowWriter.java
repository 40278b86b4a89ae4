package dev.tacit.files;

import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.wire.FileTypes;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.jspecify.annotations.Nullable;

/**
 * Parquet, with the columns' full types in its metadata. DuckDB copies from a table function, on
 * another thread, which takes the rows from a short queue. It stages nothing on disk, so it may be
 * given the rows of an encrypted table.
 */
final class ParquetRowWriter implements RowWriter {

  private static final long POLL_MILLIS = 50;

  /** DuckDB takes none while it writes a row group, and the rows should not have to wait. */
  private static final int QUEUED_CELLS = 1 << 20;

  private static final int MOST_QUEUED = 32;

  private final List<Column> columns;

  /** An empty batch ends the rows. */
  private final BlockingQueue<ColumnBatch> batches = new LinkedBlockingQueue<>();

  private final int places;
  private final Semaphore free;

  private final FutureTask<Boolean> copy;
  private final Thread thread;
  private ColumnBatch batch;

  ParquetRowWriter(List<Column> columns, Path file) {
    this.columns = columns;
    this.batch = new ColumnBatch(columns);
    this.places =
        Ints.constrainToRange(QUEUED_CELLS / ColumnBatch.ROWS / columns.size(), 2, MOST_QUEUED);
    this.free = new Semaphore(places);
    this.copy = new FutureTask<>(() -> copy(file));
    this.thread = new Thread(copy, "tacit-parquet");
    thread.setDaemon(true);
    thread.start();
  }

  private boolean copy(Path file) throws SQLException {
    try (DuckDBConnection db = DuckDb.open();
        Statement sql = db.createStatement();
        DuckDBTableFunctionBuilder function = DuckDBFunctions.tableFunction()) {
      function.withName("queued").withFunction(new Queued()).register(db);
      // A bound on a row group's bytes needs the second setting, and one thread keeps the order.
      sql.execute("SET threads = 1");
      sql.execute("SET preserve_insertion_order = false");
      return sql.execute(
          "COPY (SELECT %s FROM queued()) TO %s (FORMAT parquet, USE_TMP_FILE false, ROW_GROUP_SIZE_BYTES '64MB', %s)"
              .formatted(
                  ColumnBatch.outputs(columns),
                  DuckDb.literal(file.toAbsolutePath().toString()),
                  FileTypes.of(columns.stream().map(Column::type)).copyOption()));
    }
  }

  @Override
  public void add(List<@Nullable Object> row) throws IOException {
    @Nullable Object[] values = new Object[columns.size()];
    Arrays.setAll(values, i -> DuckDbVectors.held(row.get(i), columns.get(i)));
    addHeld(values);
  }

  /** Takes a row whose values are as {@link DuckDbVectors#held} gives them. */
  void addHeld(@Nullable Object[] values) throws IOException {
    batch.add(values);
    if (batch.full()) {
      handOver();
    }
  }

  private void handOver() throws IOException {
    try {
      while (!free.tryAcquire(placesOf(batch), POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        if (copy.isDone()) {
          awaitCopy();
          throw new IOException("the copy ended early");
        }
      }
    } catch (InterruptedException e) {
      throw interrupted();
    }
    batches.add(batch);
    batch = new ColumnBatch(columns);
  }

  private int placesOf(ColumnBatch rows) {
    return Math.min(places, rows.weight());
  }

  @Override
  public void finish() throws IOException {
    if (batch.size() > 0) {
      handOver();
    }
    handOver();
    awaitCopy();
  }

  private void awaitCopy() throws IOException {
    try {
      copy.get();
    } catch (InterruptedException e) {
      throw interrupted();
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IOException(DuckDb.reason(e));
    }
  }

  private static IOException interrupted() {
    Thread.currentThread().interrupt();
    return new java.io.InterruptedIOException("the thread was interrupted");
  }

  /** Waits until DuckDB has let go of the file. */
  @Override
  public void close() {
    batches.clear();
    batches.add(new ColumnBatch(List.of()));
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private final class Queued implements DuckDBTableFunction<Boolean, Boolean, Boolean> {
    private boolean ended;

    @Override
    public Boolean bind(DuckDBTableFunctionBindInfo info) throws SQLException {
      DuckDbVectors.declare(ColumnBatch.carriers(columns), info);
      return true;
    }

    @Override
    public Boolean init(DuckDBTableFunctionInitInfo info) {
      return true;
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk)
        throws InterruptedException {
      if (ended) {
        return 0;
      }
      ColumnBatch rows = batches.take();
      free.release(placesOf(rows));
      ended = rows.size() == 0;
      rows.writeTo(chunk);
      return rows.size();
    }
  }
}
