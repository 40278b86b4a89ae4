package dev.tacit.jdbc;

import com.google.common.base.Defaults;
import com.google.common.primitives.Primitives;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Calendar;
import java.util.Iterator;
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
 * Rows in memory, or one page of them at a time. Its getters go through {@link Casts}, since
 * Avatica's own cut what does not fit.
 */
final class TacitResultSet extends AvaticaResultSet {
  private final boolean empty;
  private final @Nullable StreamedRows later;
  private Iterator<List<?>> page;
  private @Nullable List<?> current;

  /** {@code rows} are all, or the first page before those that come {@code later}. */
  TacitResultSet(
      AvaticaStatement statement,
      Meta.Signature signature,
      List<List<?>> rows,
      @Nullable StreamedRows later)
      throws SQLException {
    super(
        statement,
        null,
        signature,
        Avatica.FACTORY.newResultSetMetaData(statement, signature),
        TimeZone.getDefault(),
        null);
    this.empty = rows.isEmpty();
    this.page = rows.iterator();
    this.later = later;
  }

  private boolean hasMore() throws SQLException {
    if (!page.hasNext() && later != null) {
      page = later.next().iterator();
    }
    return page.hasNext();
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
    return super.isBeforeFirst() && !empty;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return super.isAfterLast() && !empty;
  }

  @Override
  public boolean isLast() throws SQLException {
    checkOpen();
    return current != null && !hasMore();
  }

  private final class RowCursor implements Cursor {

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
      if (current == null) {
        throw Failures.of(
            Failures.NO_CURRENT_ROW,
            "The result is not on a row. Read only after next() gave true.");
      }
      Object value = current.get(column);
      Class<?> type = option instanceof Class<?> asked ? asked : getter.getReturnType();
      int sqlType = columnMetaDataList.get(column).type.id;
      if (type == Object.class && (sqlType == Types.INTEGER || sqlType == Types.SMALLINT)) {
        type = Integer.class;
      }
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
    public boolean next() throws SQLException {
      current = hasMore() ? page.next() : null;
      return current != null;
    }

    @Override
    public boolean wasNull() {
      return wasNull;
    }

    @Override
    public void close() {
      if (later != null) {
        later.close();
      }
    }
  }
}
