package dev.tacit.jdbc;

import dev.tacit.jdbc.Execution.Call;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A statement without parameters. */
final class TacitStatement extends AvaticaStatement {
  private final Execution execution;
  private final List<Call> batch = new ArrayList<>();

  TacitStatement(TacitConnection connection, Meta.StatementHandle handle, int holdability)
      throws SQLException {
    super(connection, handle, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
    execution = new Execution(connection, this);
    updateCount = -1;
    setFetchDirection(ResultSet.FETCH_FORWARD);
  }

  @Override
  protected void executeInternal(String sql) throws SQLException {
    Execution.Outcome outcome = execution.run(new Call(sql, List.of()));
    openResultSet = outcome.rows();
    updateCount = openResultSet == null ? outcome.count() : -1;
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    new Call(sql, List.of()).requireQuery();
    execute(sql);
    return openResultSet;
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    new Call(sql, List.of()).requireChange();
    checkOpen();
    updateCount = execution.run(new Call(sql, List.of())).count();
    openResultSet = null;
    return updateCount;
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    batch.add(new Call(sql, List.of()));
  }

  @Override
  public void clearBatch() {
    batch.clear();
  }

  @Override
  protected long[] executeBatchInternal() throws SQLException {
    return execution.runEach(batch);
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    super.getMoreResults(current == CLOSE_ALL_RESULTS ? CLOSE_CURRENT_RESULT : current);
    openResultSet = null;
    return false;
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return execution.warnings();
  }

  @Override
  public void clearWarnings() {
    execution.clearWarnings();
  }

  /** The parser reads the same SQL either way. */
  @Override
  public void setEscapeProcessing(boolean enable) {}

  @Override
  public synchronized void cancel() {
    execution.cancel();
  }

  @Override
  public synchronized void close() throws SQLException {
    execution.cancel();
    super.close();
  }
}
