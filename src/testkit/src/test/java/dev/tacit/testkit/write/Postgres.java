package dev.tacit.testkit.write;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sql.type.Conversions;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedSession;
import dev.tacit.testkit.Servers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A connection to PostgreSQL, whose outcomes are spelled as those of a session on encrypted tables
 * are.
 */
final class Postgres implements AutoCloseable {
  private final Connection connection;

  Postgres(Servers servers) throws SQLException {
    connection =
        DriverManager.getConnection(servers.url("postgres"), Servers.USER, Servers.PASSWORD);
    run("SET default_transaction_isolation = 'repeatable read'");
    run("SET lock_timeout = 1");
  }

  /** The rows, the count, or ! and the SQLSTATE. */
  String run(String sql) {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return String.valueOf(statement.getUpdateCount());
      }
      List<List<String>> rows = new ArrayList<>();
      for (ResultSet result = statement.getResultSet(); result.next(); ) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
      return spelled(sql, rows.stream());
    } catch (SQLException e) {
      return "!" + e.getSQLState();
    }
  }

  /** The same of a session. */
  static String run(InterpretedSession session, String sql) {
    try {
      return StatementKind.givesRows(sql)
          ? spelled(
              sql,
              Answers.rows(session.query(sql)).stream()
                  .map(
                      row ->
                          row.stream()
                              .map(value -> value == null ? null : Conversions.text(value))
                              .toList()))
          : String.valueOf(session.change(sql));
    } catch (TacitException e) {
      return "!" + e.sqlState();
    }
  }

  private static String spelled(String sql, Stream<List<String>> rows) {
    Stream<String> lines = rows.map(List::toString);
    return (sql.contains("ORDER BY") ? lines : lines.sorted()).toList().toString();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
