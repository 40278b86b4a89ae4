package dev.tacit.jdbc;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sdk.TransactionStatus;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.parse.SqlText;
import java.sql.Array;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.InternalProperty;
import org.apache.calcite.avatica.util.Casing;

/** A connection. Without auto-commit, its first statement begins a transaction. */
final class TacitConnection extends AvaticaConnection {
  private final SharedClient shared;
  private final TacitClient client;
  private final Settings settings;
  private final AtomicBoolean closed = new AtomicBoolean();
  private int savepoints;

  private TacitConnection(String url, SharedClient shared, Settings settings) {
    super(Avatica.DRIVER, Avatica.FACTORY, url, new Properties());
    this.shared = shared;
    TacitClient own = shared.client.newSession();
    this.client = settings.maxRows() == null ? own : own.withMaxRows(settings.maxRows());
    this.settings = settings;
    properties.put(InternalProperty.CASE_SENSITIVE, false);
    properties.put(InternalProperty.UNQUOTED_CASING, Casing.TO_LOWER);
  }

  /** Asks the service once, so that a wrong address or token fails here. */
  static TacitConnection open(String url, Settings settings) throws SQLException {
    SharedClient shared = Failures.translating(() -> SharedClient.acquire(settings.variables()));
    TacitConnection connection = new TacitConnection(url, shared, settings);
    try {
      connection.ping(DriverManager.getLoginTimeout());
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  TacitClient client() throws SQLException {
    checkOpen();
    return client;
  }

  /** It gives its session of the SDK, too. */
  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return type == TacitClient.class ? type.cast(client()) : super.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return type == TacitClient.class || super.isWrapperFor(type);
  }

  /**
   * The client that streams a statement of that fetch size, if the connection has asked for that.
   */
  Optional<TacitClient> streaming(int fetchSize) throws SQLException {
    boolean streams =
        switch (settings.streaming()) {
          case NEVER -> false;
          case WITH_FETCH_SIZE -> fetchSize > 0;
          case ALWAYS -> true;
        };
    // Each page costs a pass over the table, so a small fetch size would only slow it down.
    boolean larger =
        fetchSize > Objects.requireNonNullElse(settings.maxRows(), Limits.DEFAULT_ROWS);
    return !streams
        ? Optional.empty()
        : Optional.of(larger ? client().withMaxRows(fetchSize) : client());
  }

  boolean verifies() {
    return settings.verify();
  }

  void checkWritable() throws SQLException {
    if (isReadOnly()) {
      throw Failures.of(
          Failures.READ_ONLY,
          "The connection is read-only. Call setReadOnly(false) to change a table.");
    }
  }

  void beginIfManual() throws SQLException {
    if (!getAutoCommit() && client().transactionStatus() == TransactionStatus.NONE) {
      control("BEGIN");
    }
  }

  private void control(String sql) throws SQLException {
    TacitClient session = client();
    Failures.translating(() -> session.execute(sql));
  }

  private void requireManual() throws SQLException {
    if (getAutoCommit()) {
      throw Failures.of(
          Failures.NO_TRANSACTION,
          "With auto-commit on, every change so far is final. Turn it off to have transactions.");
    }
  }

  private void ping(int seconds) throws SQLException {
    FutureTask<?> request = new FutureTask<>(client()::ping, true);
    Thread thread = new Thread(request, "tacit-ping");
    thread.setDaemon(true);
    thread.start();
    try {
      request.get(seconds > 0 ? seconds : Integer.MAX_VALUE, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw Failures.of(Objects.requireNonNull(e.getCause()));
    } catch (TimeoutException e) {
      throw Failures.of(
          ErrorCode.UNAVAILABLE,
          "The service did not answer in "
              + seconds
              + " s. Check its address, or allow more time.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failures.of(ErrorCode.CANCELLED, "The call was interrupted.");
    } finally {
      request.cancel(true);
    }
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    if (!super.isValid(seconds)) {
      return false;
    }
    try {
      ping(seconds);
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    if (autoCommit && !getAutoCommit()) {
      commit();
    }
    super.setAutoCommit(autoCommit);
  }

  @Override
  public void commit() throws SQLException {
    control("COMMIT");
  }

  @Override
  public void rollback() throws SQLException {
    requireManual();
    control("ROLLBACK");
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    return set(new TacitSavepoint(++savepoints, null));
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    return set(new TacitSavepoint(++savepoints, name));
  }

  private Savepoint set(TacitSavepoint savepoint) throws SQLException {
    requireManual();
    beginIfManual();
    control("SAVEPOINT " + TacitSavepoint.sql(savepoint));
    return savepoint;
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    requireManual();
    control("ROLLBACK TO " + TacitSavepoint.sql(savepoint));
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    control("RELEASE " + TacitSavepoint.sql(savepoint));
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    if (level < TRANSACTION_NONE || level > TRANSACTION_REPEATABLE_READ) {
      throw Failures.unsupported(
          "A transaction reads one snapshot, which is less than SERIALIZABLE. Ask for"
              + " REPEATABLE_READ at most.");
    }
    super.setTransactionIsolation(level);
  }

  /** JDBC has a driver without catalogs ignore this. */
  @Override
  public void setCatalog(String catalog) throws SQLException {
    checkOpen();
  }

  /** JDBC has a driver without schemas ignore this. */
  @Override
  public void setSchema(String schema) throws SQLException {
    checkOpen();
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
    throw Failures.unsupported("There is no network timeout. Use Statement.setQueryTimeout.");
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return generatedKeys == Statement.NO_GENERATED_KEYS
        ? prepareStatement(sql)
        : returning(sql, "*");
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] columns) throws SQLException {
    return columns.length == 0
        ? prepareStatement(sql)
        : returning(
            sql, Arrays.stream(columns).map(SqlWriter::name).collect(Collectors.joining(", ")));
  }

  private PreparedStatement returning(String sql, String outputs) throws SQLException {
    if (!SqlText.changesRows(sql)) {
      return prepareStatement(sql);
    }
    int end =
        SqlText.tokens(sql)
            .filter(token -> !token.is(";"))
            .mapToInt(SqlText.Token::end)
            .max()
            .orElseThrow();
    TacitPreparedStatement statement =
        (TacitPreparedStatement)
            prepareStatement(
                SqlText.returnsRows(sql) ? sql : sql.substring(0, end) + " RETURNING " + outputs);
    statement.returnsKeys = true;
    return statement;
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    checkOpen();
    return sql;
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    checkOpen();
    return new ValueList(typeName, elements);
  }

  @Override
  protected void checkOpen() throws SQLException {
    if (isClosed()) {
      throw Failures.of(Failures.CONNECTION_CLOSED, "The connection is closed. Open another.");
    }
  }

  @Override
  public boolean isClosed() {
    return closed.get();
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    close();
  }

  /** Cancels its own statements, and no other connection's. */
  @Override
  public void close() throws SQLException {
    if (closed.compareAndSet(false, true)) {
      try {
        for (AvaticaStatement statement : statementMap.values()) {
          statement.close();
        }
      } finally {
        client.close();
        shared.release();
      }
    }
  }
}
