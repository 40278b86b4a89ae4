package dev.tacit.testkit.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.planner.scan.PathOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.SessionZone;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.InterpretedService;
import dev.tacit.testkit.InterpretedStore;
import dev.tacit.testkit.Servers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** PostgreSQL and both kinds of interpreted table, whose answers are compared as they print. */
final class BesidePostgres implements AutoCloseable {
  private static final Set<ErrorCode> FAULTS =
      Set.of(
          ErrorCode.INTERNAL, ErrorCode.BAD_REPLY, ErrorCode.INVALID_QUERY, ErrorCode.SYNTAX_ERROR);

  final InterpretedService open;
  final InterpretedStore encrypted = new InterpretedStore();

  private final Servers servers;
  private final Connection postgres;

  BesidePostgres(Path directory) throws Exception {
    servers = Servers.postgresOnly(directory);
    postgres = DriverManager.getConnection(servers.url("postgres"), Servers.USER, Servers.PASSWORD);
    open = new InterpretedService(directory);
    encrypted.paths = PathOptions.DEFAULT;
    encrypted.maxRows = 32;
  }

  /** Runs a change in PostgreSQL and on the encrypted tables. */
  void change(String sql) throws SQLException {
    try (Statement statement = postgres.createStatement()) {
      statement.execute("SET TIME ZONE 'UTC'; " + sql);
    }
    encrypted.change(sql);
  }

  /** A refusal is allowed, but not a wrong answer, and most queries must run. */
  void compare(String zone, List<Supplier<String>> forms, int count) {
    List<String> wrong = new ArrayList<>();
    int asked = 0;
    int answered = 0;
    for (int i = 0; i < count; i++) {
      String sql = forms.get(i % forms.size()).get();
      List<List<String>> expected = null;
      try {
        expected = expected(zone, sql);
      } catch (SQLException e) {
        assertThat(e.getSQLState()).as("%s: %s", sql, e).startsWith("22");
      }
      for (Function<String, QueryResult> table :
          List.<Function<String, QueryResult>>of(open::query, encrypted::query)) {
        asked += expected == null ? 0 : 1;
        try {
          List<List<String>> answer = shown(zone, table, sql);
          answered++;
          if (!answer.equals(expected)) {
            wrong.add("%s in %s%n  is %s%n  not %s%n".formatted(sql, zone, answer, expected));
          }
        } catch (TacitException e) {
          if (expected != null && FAULTS.contains(e.code())) {
            wrong.add("%s in %s%n  fails: %s%n".formatted(sql, zone, e));
          }
        }
      }
    }
    assertThat(wrong).isEmpty();
    assertThat(answered).isGreaterThan(asked * 3 / 4);
  }

  List<List<String>> expected(String zone, String sql) throws SQLException {
    try (Statement statement = postgres.createStatement()) {
      statement.execute("SET TIME ZONE '" + zone + "'");
      ResultSet result = statement.executeQuery(sql);
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          Object value = result.getObject(i) instanceof Boolean flag ? flag : result.getString(i);
          // Tacit has no negative zero.
          boolean cut = result.getMetaData().getColumnType(i) == java.sql.Types.CHAR;
          row.add("-0".equals(value) && !cut ? "0" : String.valueOf(value));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  static List<List<String>> shown(String zone, Function<String, QueryResult> table, String sql) {
    return Answers.rows(SessionZone.within(ZoneId.of(zone), () -> table.apply(sql))).stream()
        .map(row -> row.stream().map(v -> v == null ? "null" : Conversions.text(v)).toList())
        .toList();
  }

  @Override
  public void close() throws Exception {
    open.close();
    postgres.close();
    servers.close();
  }
}
