package dev.tacit.jdbc;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.RowStream;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sdk.TacitClient;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.jspecify.annotations.Nullable;

/**
 * Runs a statement's SQL on the client, for plain and prepared statements alike. Avatica's own way
 * would put the SQL into exceptions, and hold the lock that {@code cancel} needs.
 */
final class Execution implements ChangeListener {
  /** SQL with the values of its parameters. */
  record Call(String sql, List<@Nullable Object> arguments) {
    StatementKind kind() {
      return StatementKind.of(sql);
    }

    void requireQuery() throws SQLException {
      if (!StatementKind.givesRows(sql)) {
        throw Failures.of(
            Failures.NOT_A_QUERY,
            "The statement gives no rows, and was not run. Use executeUpdate or execute.");
      }
    }

    void requireChange() throws SQLException {
      if (kind() == StatementKind.QUERY) {
        throw Failures.of(
            Failures.NOT_AN_UPDATE,
            "The statement changes no table, and was not run. Use executeQuery or execute.");
      }
    }

    @Override
    public String toString() {
      return "Call[redacted]";
    }
  }

  /** A query's rows and -1, or a change's count and any rows of its RETURNING. */
  record Outcome(@Nullable AvaticaResultSet rows, long count) {}

  private final TacitConnection connection;
  private final AvaticaStatement statement;
  private volatile @Nullable RunningQuery running;
  private volatile @Nullable StreamedRows streamed;
  private volatile boolean cancelled;
  private @Nullable SQLWarning warnings;
  private long started;

  Execution(TacitConnection connection, AvaticaStatement statement) throws SQLException {
    this.connection = connection;
    this.statement = statement;
    // Avatica's own default would pass for the user's request for pages.
    statement.setFetchSize(0);
  }

  Outcome run(Call call) throws SQLException {
    begin();
    if (!StatementKind.givesRows(call.sql)) {
      return new Outcome(null, change(call));
    }
    if (call.kind() != StatementKind.QUERY) {
      QueryResult returned =
          written(client -> client.executeAsync(this, call.sql, call.arguments.toArray()));
      return new Outcome(rows(returned, 0), returned.rows().size());
    }
    long max = statement.getLargeMaxRows();
    String sql = RowLimit.apply(call.sql, max);
    TacitClient streaming = connection.streaming(statement.getFetchSize()).orElse(null);
    if (streaming != null) {
      return stream(Failures.translating(() -> streaming.stream(sql, call.arguments.toArray())));
    }
    Object[] arguments = call.arguments.toArray();
    QueryResult result =
        await(
            client ->
                connection.verifies()
                    ? client.verifyAsync(sql, arguments)
                    : client.queryAsync(sql, arguments),
            "");
    result.stats().notes().forEach(this::note);
    return new Outcome(rows(result, max), -1);
  }

  private AvaticaResultSet rows(QueryResult result, long max) throws SQLException {
    List<List<?>> rows =
        result.rows().stream()
            .limit(max > 0 ? max : Long.MAX_VALUE)
            .<List<?>>map(Row::values)
            .toList();
    return new TacitResultSet(statement, JdbcTypes.signature(result.columns(), rows), rows, null)
        .execute();
  }

  private Outcome stream(RowStream stream) throws SQLException {
    StreamedRows pages =
        new StreamedRows(stream, statement.getQueryTimeout(), statement.getLargeMaxRows());
    streamed = pages;
    if (cancelled) {
      pages.close();
    }
    List<List<?>> rows = pages.next();
    stream.stats().notes().forEach(this::note);
    return new Outcome(
        new TacitResultSet(statement, JdbcTypes.signature(pages.columns(), rows), rows, pages)
            .execute(),
        -1);
  }

  /** Each on its own, up to the first failure. */
  long[] runEach(List<Call> calls) throws SQLException {
    begin();
    long[] counts = new long[calls.size()];
    int done = 0;
    try {
      for (Call call : calls) {
        call.requireChange();
      }
      for (Call call : calls) {
        if (cancelled) {
          throw Failures.of(ErrorCode.CANCELLED, "The rest of the batch was cancelled.");
        }
        counts[done] = change(call);
        done++;
      }
      return counts;
    } catch (SQLException e) {
      throw batchFailure(e, Arrays.copyOf(counts, done));
    }
  }

  /** Calls of one INSERT, as one atomic change. */
  long[] insertAll(String sql, List<Call> calls) throws SQLException {
    begin();
    List<List<@Nullable Object>> lists = calls.stream().map(Call::arguments).toList();
    try {
      return counts(written(client -> client.insertAsync(this, sql, lists)));
    } catch (SQLException e) {
      throw batchFailure(e, new long[0]);
    }
  }

  void cancel() {
    cancelled = true;
    StreamedRows pages = streamed;
    if (pages != null) {
      pages.close();
    }
    RunningQuery query = running;
    if (query != null) {
      query.cancel(true);
    }
  }

  /** Such as where a new key is, which its owner must back up. */
  @Override
  public synchronized void note(String sentence) {
    SQLWarning warning = new SQLWarning(sentence, "01000");
    if (warnings == null) {
      warnings = warning;
    } else {
      warnings.setNextWarning(warning);
    }
  }

  synchronized @Nullable SQLWarning warnings() {
    return warnings;
  }

  synchronized void clearWarnings() {
    warnings = null;
  }

  private void begin() throws SQLException {
    cancelled = false;
    started = System.nanoTime();
    clearWarnings();
    connection.beginIfManual();
    // Closes the last result.
    statement.getMoreResults();
  }

  private long change(Call call) throws SQLException {
    if (!call.kind().writes()) {
      await(client -> client.executeAsync(this, call.sql), "");
      return 0;
    }
    QueryResult result =
        written(client -> client.executeAsync(this, call.sql, call.arguments.toArray()));
    return StatementKind.givesRows(call.sql) ? result.rows().size() : counts(result)[0];
  }

  private QueryResult written(Function<TacitClient, RunningQuery> start) throws SQLException {
    connection.checkWritable();
    return await(
        start,
        connection.getAutoCommit()
            ? " The change is made whole or not at all, so look at the table before you repeat it."
            : "");
  }

  private static long[] counts(QueryResult result) {
    return result.rows().stream()
        .mapToLong(row -> Objects.requireNonNull(row.get(0, Long.class)))
        .toArray();
  }

  private QueryResult await(Function<TacitClient, RunningQuery> start, String ifCutShort)
      throws SQLException {
    int seconds = statement.getQueryTimeout();
    TacitClient client = connection.client();
    RunningQuery query = Failures.translating(() -> start.apply(client));
    running = query;
    try {
      if (cancelled) {
        query.cancel(true);
      }
      long allowed = seconds > 0 ? TimeUnit.SECONDS.toNanos(seconds) : Long.MAX_VALUE;
      return query.get(allowed - (System.nanoTime() - started), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw Failures.of(Objects.requireNonNull(e.getCause()));
    } catch (TimeoutException e) {
      throw Failures.timeout(seconds, ifCutShort);
    } catch (CancellationException e) {
      throw Failures.of(ErrorCode.CANCELLED, "The statement was cancelled." + ifCutShort);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failures.of(ErrorCode.CANCELLED, "The statement was interrupted." + ifCutShort);
    } finally {
      running = null;
      if (!query.isDone()) {
        query.cancel(true);
      }
    }
  }

  private static BatchUpdateException batchFailure(SQLException cause, long[] counts) {
    BatchUpdateException failure =
        new BatchUpdateException(cause.getMessage(), cause.getSQLState(), 0, counts, cause);
    failure.setNextException(cause);
    return failure;
  }
}
