package dev.tacit.distribution.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.CommandRun;
import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.Rest;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limit on reads, verification, paths and planes, in the words of each interface. */
class ReadsThroughClientsTest {
  private static final String PAY =
      """
      team,salary,seen
      ops,10,2024-03-01 10:00:07
      dev,25,2024-03-02 11:00:00
      ops,7,2024-04-01 00:00:00
      """;
  private static final String TOTAL = "SELECT SUM(salary) AS total FROM pay";
  private static final String ROW = "SELECT team FROM pay WHERE salary = 25";
  private static final String NOTE = "The client read \\d+ kB of whole columns";

  @TempDir static Path directory;
  private static LiveGateway team;

  private final Map<String, String> variables =
      new HashMap<>(team.live.variables(team.live.service.uri(), team.live.token));

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
    assertThat(
            team.rest(team.writer).send("PUT /v1/tables/pay?kind=encrypted&no-planes", PAY).body())
        .contains("\"abilities\":[\"The server can only look rows up");
  }

  @AfterAll
  static void stop() {
    team.close();
  }

  private CommandRun tacit(int status, String... args) {
    return CommandRun.of(variables, status, args);
  }

  @Test
  void aLoadSaysWhatTheServerCanDo() throws IOException {
    String file = team.live.file(PAY).toString();
    assertThat(tacit(0, "load", "--encrypted", "--dry-run", "t", file).err())
        .contains(
            "can filter and group by: team, salary.",
            "but not the time of day, of: seen.",
            "can sum: salary.",
            "look rows up by any column",
            "--no-planes stores none");
    assertThat(tacit(0, "load", "--encrypted", "--dry-run", "--no-planes", "t", file).err())
        .contains("can only look rows up")
        .doesNotContain("can sum", "--no-planes");
    assertThat(tacit(1, "load", "--public", "--no-planes", "t", file).err())
        .contains("for encrypted tables");
  }

  @Test
  void theCommandLineLimitsReadsAndNamesPaths() {
    variables.put("TACIT_MAX_READ", "0");
    for (String command : List.of("sql", "explain")) {
      assertThat(tacit(1, command, TOTAL).err()).contains("--max-read 1");
      assertThat(tacit(1, command, "--max-read", "1MB", TOTAL).err())
          .contains("whole number of megabytes");
      tacit(0, command, "--max-read", "1", TOTAL);
    }
    assertThat(tacit(0, "explain", "--max-read", "1", TOTAL).out())
        .contains("Path: read", "of whole columns down");
    CommandRun json = tacit(0, "sql", "--max-read", "1", "--format", "json", TOTAL);
    assertThat(json.out()).contains("[[42]]", "\"paths\":[\"read\"]");
    assertThat(json.err()).containsPattern("note: " + NOTE);
    assertThat(tacit(0, "sql", "--max-read", "1", "--stream", TOTAL).err())
        .containsPattern(NOTE)
        .contains("path: read");
    assertThat(tacit(0, "sql", ROW).err()).contains("path: lookup").doesNotContain("note:");
  }

  @Test
  void aSessionSetsItsOwnLimitOnReads() {
    variables.put("TACIT_MAX_READ", "0");
    assertThat(tacit(0, "sql", "SET tacit.max_read = 3; SHOW tacit.max_read; " + TOTAL).out())
        .containsSubsequence("3", "42");
    assertThat(tacit(1, "sql", "SET tacit.max_read TO '3'; RESET tacit.max_read; " + TOTAL).err())
        .contains("--max-read 1");
    assertThat(tacit(1, "sql", "SET tacit.max_read = -1").err()).contains("whole number");
    assertThat(tacit(1, "sql", "SET tacit.other = 1").err()).contains("three settings");
  }

  @Test
  void theCommandLineVerifiesQueriesAndRunsTheRest() {
    CommandRun script =
        tacit(
            0,
            "sql",
            "--verify",
            "--max-read",
            "0",
            "SET TIME ZONE 'UTC'; DELETE FROM pay WHERE salary < 0; SELECT 1; " + ROW);
    assertThat(script.out()).contains("dev");
    assertThat(script.err()).containsOnlyOnce("is verified").containsPattern(NOTE);
    assertThat(tacit(1, "sql", "--verify", "--stream", ROW).err())
        .contains("Leave out --stream or --verify");
    assertThat(tacit(1, "sql", "--verify", "SELECT COUNT(*) FROM sales").err())
        .contains("Only a query on encrypted tables");
    assertThat(team.live.client.verify(TOTAL).stats().verified()).isTrue();
    assertThat(team.live.client.query(TOTAL).stats().verified()).isFalse();
  }

  private static Connection jdbc(String options) throws SQLException {
    Properties properties = new Properties();
    properties.put("token", team.live.token);
    properties.put("home", team.live.home().toString());
    return DriverManager.getConnection(
        "jdbc:tacit:" + team.live.service.uri() + "?" + options, properties);
  }

  /** The warning that comes with the total. */
  private static String warning(Statement statement) throws SQLException {
    assertThat(LiveGateway.rows(statement.executeQuery(TOTAL))).containsExactly(List.of("42"));
    return statement.getWarnings().getMessage();
  }

  @Test
  void theDriverWarnsOfARead() throws SQLException {
    try (Connection none = jdbc("maxRead=0");
        Connection some = jdbc("maxRead=1");
        Connection paged = jdbc("stream=true");
        Connection checked = jdbc("verify=true")) {
      assertThatThrownBy(() -> warning(none.createStatement())).hasMessageContaining("maxRead=1");
      assertThat(warning(some.createStatement())).containsPattern(NOTE);
      assertThat(warning(paged.createStatement())).containsPattern(NOTE);
      assertThat(warning(checked.createStatement())).contains("is verified");
    }
    assertThatThrownBy(() -> jdbc("maxRead=-1")).hasMessageContaining("maxRead is not usable");
    assertThatThrownBy(() -> jdbc("verify=true&stream=true")).hasMessageContaining("Leave out");
  }

  @Test
  void aPostgresSessionHasItsOwnLimit() throws SQLException {
    try (Connection connection = team.connect("reader", team.reader, "")) {
      Statement statement = connection.createStatement();
      statement.execute("SET tacit.max_read = 0");
      assertThatThrownBy(() -> warning(statement)).hasMessageContaining("SET tacit.max_read = 1");
      assertThatThrownBy(() -> statement.execute("SET tacit.max_read = '1MB'"))
          .hasMessageContaining("whole number of megabytes");
      statement.execute("SET tacit.max_read = 1");
      assertThat(warning(statement)).containsPattern(NOTE);
      statement.execute("RESET tacit.max_read");
      assertThat(LiveGateway.rows(statement.executeQuery("SHOW tacit.max_read")))
          .containsExactly(List.of("64"));
      statement.execute("SET tacit.verify = on");
      assertThat(warning(statement)).contains("is verified");
      statement.execute("SET tacit.stream = on");
      assertThatThrownBy(() -> warning(statement))
          .hasMessageContaining("Turn stream or verify off");
      statement.execute("RESET tacit.verify");
      assertThat(warning(statement)).containsPattern(NOTE);
    }
  }

  @Test
  void restNotesAReadInEachForm() {
    Rest rest = team.rest(team.reader);
    String body = "{\"sql\":\"" + TOTAL + "\",%s}";
    for (String route : List.of("POST /v1/sql", "POST /v1/explain")) {
      assertThat(rest.send(route, body.formatted("\"maxRead\":0")).body())
          .contains("\\\"maxRead\\\": 1");
      assertThat(rest.send(route, body.formatted("\"maxRead\":-1")).statusCode()).isEqualTo(400);
    }
    assertThat(rest.send("POST /v1/explain", body.formatted("\"maxRead\":1")).body())
        .contains("\"path\":\"read\"");
    for (String field : List.of("\"maxRead\":1", "\"stream\":true")) {
      assertThat(rest.send("POST /v1/sql", body.formatted(field)).body())
          .containsPattern(NOTE)
          .contains("\"paths\":[\"read\"]");
      assertThat(
              rest.send("POST /v1/sql?format=csv", body.formatted(field))
                  .headers()
                  .firstValue("Tacit-Note")
                  .orElseThrow())
          .containsPattern(NOTE);
    }
    assertThat(rest.send("POST /v1/sql", body.formatted("\"verify\":true")).body())
        .contains("is verified", "\"verified\":true");
  }
}
