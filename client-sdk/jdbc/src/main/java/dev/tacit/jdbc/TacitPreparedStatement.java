package dev.tacit.jdbc;

import dev.tacit.jdbc.Execution.Call;
import dev.tacit.sdk.Description;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sql.parse.SqlText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLWarning;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Calendar;
import java.util.List;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaSite;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * A statement with parameters. It keeps their values itself: Avatica's slots cut timestamps to
 * milliseconds, take no {@code java.time} value, and ignore some setters.
 */
final class TacitPreparedStatement extends AvaticaPreparedStatement {
  private final TacitConnection owner;
  private final Execution execution;
  private final String sql;
  private final @Nullable Object[] values;
  private final BitSet bound = new BitSet();
  private final List<Call> batch = new ArrayList<>();
  private @Nullable Description description;

  /** Whether the rows of its RETURNING are its generated keys, and not its result. */
  boolean returnsKeys;

  private @Nullable ResultSet keys;

  TacitPreparedStatement(
      TacitConnection connection,
      Meta.StatementHandle handle,
      Meta.Signature signature,
      int holdability)
      throws SQLException {
    super(
        connection,
        handle,
        signature,
        ResultSet.TYPE_FORWARD_ONLY,
        ResultSet.CONCUR_READ_ONLY,
        holdability);
    owner = connection;
    sql = signature.sql;
    values = new Object[SqlText.marks(sql)];
    execution = new Execution(connection, this);
    updateCount = -1;
    setFetchDirection(ResultSet.FETCH_FORWARD);
  }

  @Override
  public boolean execute() throws SQLException {
    Execution.Outcome outcome = execution.run(call());
    keys = returnsKeys ? outcome.rows() : null;
    openResultSet = returnsKeys ? null : outcome.rows();
    updateCount = openResultSet == null ? outcome.count() : -1;
    return openResultSet != null;
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    if (keys == null) {
      throw Failures.unsupported(
          "The last run has no generated keys. Prepare a change with RETURN_GENERATED_KEYS, and run"
              + " it outside a batch.");
    }
    return keys;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    call().requireQuery();
    execute();
    return openResultSet;
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    call().requireChange();
    Execution.Outcome outcome = execution.run(call());
    keys = outcome.rows();
    openResultSet = null;
    updateCount = outcome.count();
    return updateCount;
  }

  @Override
  public void addBatch() throws SQLException {
    batch.add(call());
  }

  @Override
  public void clearBatch() {
    batch.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    keys = null;
    try {
      return !batch.isEmpty() && batch.get(0).kind() == StatementKind.INSERT
          ? execution.insertAll(sql, batch)
          : execution.runEach(batch);
    } finally {
      batch.clear();
    }
  }

  private Call call() throws SQLException {
    checkOpen();
    int unset = bound.nextClearBit(0);
    if (unset < values.length) {
      throw Failures.of(
          Failures.PARAMETER_NOT_SET,
          "Parameter " + (unset + 1) + " has no value. Set one for each ?.");
    }
    return new Call(sql, Arrays.asList(values.clone()));
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    Description described = describe();
    return StatementKind.givesRows(sql)
        ? Avatica.FACTORY.newResultSetMetaData(
            this, JdbcTypes.signature(described.columns(), List.of()))
        : null;
  }

  @Override
  public int getParameterCount() {
    return values.length;
  }

  @Override
  protected AvaticaParameter getParameter(int index) throws SQLException {
    checkIndex(index);
    if (description == null) {
      description = describe();
    }
    return JdbcTypes.parameter(index, description.parameterTypes().get(index - 1));
  }

  /** The values so far settle the types that no column does, as in {@code SELECT ?}. */
  private Description describe() throws SQLException {
    checkOpen();
    TacitClient client = owner.client();
    return Failures.translating(() -> client.describe(sql, values.clone()));
  }

  private void checkIndex(int index) throws SQLException {
    checkOpen();
    if (index < 1 || index > values.length) {
      throw Failures.of(
          Failures.BAD_INDEX,
          "There is no parameter "
              + index
              + ". The statement has "
              + values.length
              + ", counted from 1.");
    }
  }

  /** A setter that fails must not leave the value before it in place. */
  private void unset(int index) throws SQLException {
    checkIndex(index);
    bound.clear(index - 1);
    values[index - 1] = null;
  }

  private void bind(int index, @Nullable Object value, int type, @Nullable Calendar calendar)
      throws SQLException {
    unset(index);
    values[index - 1] = Arguments.of(value, type, calendar);
    bound.set(index - 1);
  }

  /** Every setter that is not below comes here. */
  @Override
  protected AvaticaSite getSite(int index) throws SQLException {
    unset(index);
    throw Arguments.unsupported("A stream or large object");
  }

  @Override
  public void clearParameters() {
    bound.clear();
    Arrays.fill(values, null);
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    bind(index, value, Types.OTHER, null);
  }

  @Override
  public void setObject(int index, @Nullable Object value, int type) throws SQLException {
    bind(index, value, type, null);
  }

  @Override
  public void setObject(int index, @Nullable Object value, int type, int scale)
      throws SQLException {
    setObject(index, value, type);
    if ((type == Types.DECIMAL || type == Types.NUMERIC)
        && values[index - 1] instanceof BigDecimal number) {
      setObject(index, number.setScale(scale, RoundingMode.HALF_UP));
    }
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type) throws SQLException {
    setObject(index, value, type.getVendorTypeNumber());
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type, int scale)
      throws SQLException {
    setObject(index, value, type.getVendorTypeNumber(), scale);
  }

  @Override
  public void setNull(int index, int type) throws SQLException {
    setObject(index, null);
  }

  @Override
  public void setNull(int index, int type, String typeName) throws SQLException {
    setObject(index, null);
  }

  @Override
  public void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setNString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setArray(int index, @Nullable Array value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDate(int index, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    bind(index, value, Types.OTHER, calendar);
  }

  @Override
  public void setTime(int index, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    bind(index, value, Types.OTHER, calendar);
  }

  @Override
  public void setBytes(int index, byte @Nullable [] value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    bind(index, value, Types.OTHER, calendar);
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

  /** JDBC gives it no effect once the SQL is prepared. */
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
