package dev.tacit.jdbc;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.TacitClient;
import java.sql.Array;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.InternalProperty;
import org.apache.calcite.avatica.util.Casing;

/**
 * A connection. Tacit has no transactions, so without auto-commit it only reads: a commit or a
 * rollback then has nothing to do, and neither can mislead.
 */
final class TacitConnection extends AvaticaConnection {
  private final SharedClient shared;
  private final TacitClient client;
  private final Settings settings;
  private final AtomicBoolean closed = new AtomicBoolean();

  private TacitConnection(String url, SharedClient shared, Settings settings) {
    super(Avatica.DRIVER, Avatica.FACTORY, url, new Properties());
    this.shared = shared;
    // SET TIME ZONE must not reach the other connections.
    TacitClient own = shared.client.withTimeZone(shared.client.timeZone());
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
    if (!getAutoCommit()) {
      throw Failures.of(
          Failures.READ_ONLY,
          "Tacit has no transactions, so this change could not be rolled back, and was not made."
              + " Turn auto-commit on: each statement, and each batch of one prepared INSERT, is"
              + " atomic.");
    }
  }

  private void ping(int seconds) throws SQLException {
    FutureTask<?> request = new FutureTask<>(client()::tables);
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
  public void rollback() throws SQLException {
    if (getAutoCommit()) {
      throw Failures.of(
          Failures.NO_TRANSACTION,
          "Nothing was rolled back: Tacit has no transactions, and every change so far is final."
              + " Undo one with another statement.");
    }
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    if (level < TRANSACTION_NONE || level > TRANSACTION_READ_COMMITTED) {
      throw Failures.unsupported(
          "Each statement reads the tables as they are when it starts. Ask for READ_COMMITTED at"
              + " most.");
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
    if (generatedKeys != Statement.NO_GENERATED_KEYS) {
      throw Failures.unsupported("Tacit generates no keys. Insert your own.");
    }
    return prepareStatement(sql);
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
        shared.release();
      }
    }
  }
}
