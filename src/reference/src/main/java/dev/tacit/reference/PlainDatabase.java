package dev.tacit.reference;

import dev.tacit.sdk.QueryResult;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plain in-memory DuckDB: the reference that answers are checked against, and timed beside. */
public final class PlainDatabase implements AutoCloseable {
  /** DuckDB divides in floating point. */
  private static final double TOLERANCE = 1e-12;

  private final Connection connection;

  public PlainDatabase() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
    execute("SET autoinstall_known_extensions = false");
    execute("SET TimeZone = 'UTC'");
    execute("SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Returns how many rows the statement changed. */
  public long update(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeUpdate(sql);
    }
  }

  public List<List<@Nullable Object>> query(String sql) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData columns = result.getMetaData();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          row.add(
              columns.getColumnTypeName(i).equals("TIMESTAMP")
                  ? result.getObject(i, LocalDateTime.class)
                  : result.getObject(i));
        }
        rows.add(row);
      }
    } catch (SQLException e) {
      throw new SQLException("DuckDB failed on " + sql, e);
    }
    return rows;
  }

  /** Whether an answer has these rows, in order: exactly, but where DuckDB gave a double. */
  public static boolean matches(List<List<@Nullable Object>> expected, QueryResult actual) {
    return expected.size() == actual.rows().size()
        && IntStream.range(0, expected.size())
            .allMatch(r -> sameRow(expected.get(r), actual.rows().get(r).values()));
  }

  static boolean sameRow(List<@Nullable Object> expected, List<@Nullable Object> actual) {
    return expected.size() == actual.size()
        && IntStream.range(0, expected.size()).allMatch(c -> same(expected.get(c), actual.get(c)));
  }

  private static boolean same(@Nullable Object expected, @Nullable Object actual) {
    if (expected instanceof Double approximate && actual instanceof Number number) {
      return Math.abs(approximate - number.doubleValue()) <= TOLERANCE * Math.abs(approximate);
    }
    if (expected instanceof Number && actual instanceof Number) {
      return new BigDecimal(expected.toString()).compareTo(new BigDecimal(actual.toString())) == 0;
    }
    if (expected instanceof OffsetDateTime instant && actual instanceof OffsetDateTime other) {
      return instant.isEqual(other);
    }
    return Objects.equals(expected, actual);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
