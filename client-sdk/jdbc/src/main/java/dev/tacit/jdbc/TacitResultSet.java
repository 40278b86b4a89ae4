package dev.tacit.jdbc;

import com.google.common.base.Defaults;
import com.google.common.primitives.Primitives;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.util.ArrayImpl;
import org.apache.calcite.avatica.util.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * Rows in memory. Its getters go through {@link Casts}, since Avatica's own cut what does not fit.
 */
final class TacitResultSet extends AvaticaResultSet {
  private final List<List<?>> rows;

  TacitResultSet(AvaticaStatement statement, Meta.Signature signature, List<List<?>> rows)
      throws SQLException {
    super(
        statement,
        null,
        signature,
        Avatica.FACTORY.newResultSetMetaData(statement, signature),
        TimeZone.getDefault(),
        null);
    this.rows = rows;
  }

  @Override
  protected AvaticaResultSet execute() {
    return execute2(new RowCursor(), columnMetaDataList);
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    return getObject(column, Object.class);
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    return super.isBeforeFirst() && !rows.isEmpty();
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return super.isAfterLast() && !rows.isEmpty();
  }

  @Override
  public boolean isLast() throws SQLException {
    return getRow() == rows.size() && !rows.isEmpty();
  }

  private final class RowCursor implements Cursor {
    private int position = -1;
    private boolean wasNull;

    @Override
    public List<Accessor> createAccessors(
        List<ColumnMetaData> columns, Calendar calendar, ArrayImpl.Factory arrays) {
      return columns.stream().map(column -> accessor(column.ordinal)).toList();
    }

    /** An accessor has three dozen getters, and what each returns says all that differs. */
    private Accessor accessor(int column) {
      return (Accessor)
          Proxy.newProxyInstance(
              Accessor.class.getClassLoader(),
              new Class<?>[] {Accessor.class},
              (proxy, getter, arguments) ->
                  get(column, getter, arguments == null ? null : arguments[0]));
    }

    /** {@code option} is the getter's class, calendar or scale, if it takes one. */
    private @Nullable Object get(int column, Method getter, @Nullable Object option)
        throws SQLException {
      if (position < 0 || position >= rows.size()) {
        throw Failures.of(
            Failures.NO_CURRENT_ROW,
            "The result is not on a row. Read only after next() gave true.");
      }
      Object value = rows.get(position).get(column);
      Class<?> type = option instanceof Class<?> asked ? asked : getter.getReturnType();
      wasNull = value == null;
      if (value == null) {
        return Defaults.defaultValue(type);
      }
      try {
        Object cast =
            Casts.to(
                Primitives.wrap(type),
                value,
                option instanceof Calendar calendar ? calendar : null);
        return option instanceof Integer scale ? Casts.scaled((BigDecimal) cast, scale) : cast;
      } catch (SQLException e) {
        throw Failures.of(e.getSQLState(), "Column " + (column + 1) + ": " + e.getMessage());
      }
    }

    @Override
    public boolean next() {
      position = Math.min(position + 1, rows.size());
      return position < rows.size();
    }

    @Override
    public boolean wasNull() {
      return wasNull;
    }

    @Override
    public void close() {}
  }
}
