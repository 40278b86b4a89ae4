package dev.tacit.distribution.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tacit.distribution.harness.Application;
import dev.tacit.distribution.harness.CommandRun;
import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions under real encryption, through each client, and when requests are lost. */
class TransactionsTest {
  private static final String BALANCES = "SELECT id, balance FROM accounts ORDER BY id LIMIT 4";
  private static final String TAKE = "UPDATE accounts SET balance = balance - 1 WHERE id = 1";

  @TempDir static Path directory;
  @AutoClose private static LiveGateway gateway;
  private static TacitClient owner;

  @BeforeAll
  static void start() throws IOException {
    gateway = new LiveGateway(directory);
    owner = gateway.live.client;
  }

  @BeforeEach
  void create() {
    gateway.wire.requestsLeft.set(Integer.MAX_VALUE);
    gateway.wire.loseReply = path -> false;
    owner.transaction(
        session -> {
          session.execute("DROP TABLE IF EXISTS accounts, entries");
          session.execute(
              "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT CHECK (balance >= 0)) WITH"
                  + " (depth = 3)");
          session.execute(
              "CREATE TABLE entries (id SERIAL ROLES (), account INT REFERENCES accounts ROLES"
                  + " ())");
          session.execute("INSERT INTO accounts VALUES (1, 10), (2, 20)");
          return session.execute("VACUUM accounts");
        });
  }

  private static Connection connect(String driver) throws SQLException {
    return driver.equals("tacit")
        ? DriverManager.getConnection(
            Application.jdbcUrl(gateway.live, gateway.live.service.uri()), "", gateway.live.token)
        : gateway.connect("analyst", gateway.writer, "");
  }

  private static String seen(String sql) {
    return Answers.rows(owner.query(sql)).toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tacit", "postgresql"})
  void aDriverCommitsRollsBackAndLearnsOfConflicts(String driver) throws SQLException {
    try (Connection connection = connect(driver);
        Statement statement = connection.createStatement();
        PreparedStatement entry =
            connection.prepareStatement(
                "INSERT INTO entries (account) VALUES (?)", new String[] {"id"})) {
      connection.setAutoCommit(false);
      assertThat(statement.executeUpdate(TAKE)).isOne();
      Savepoint savepoint = connection.setSavepoint();
      entry.setInt(1, 3);
      assertThatThrownBy(entry::executeUpdate).hasFieldOrPropertyWithValue("SQLState", "23503");
      assertThatThrownBy(() -> statement.executeQuery(BALANCES))
          .hasFieldOrPropertyWithValue("SQLState", "25P02");
      connection.rollback(savepoint);
      entry.setInt(1, 1);
      assertThat(entry.executeUpdate()).isOne();
      assertThat(Application.text(entry.getGeneratedKeys())).isEqualTo("2");
      assertThat(Application.text(statement.executeQuery(BALANCES))).isEqualTo("1 9; 2 20");
      assertThat(seen(BALANCES)).isEqualTo("[[1, 10], [2, 20]]");
      owner.execute("UPDATE accounts SET balance = 21 WHERE id = 2");
      connection.commit();

      assertThat(Application.text(statement.executeQuery(TAKE + " RETURNING balance")))
          .isEqualTo("8");
      owner.execute(TAKE);
      assertThatThrownBy(connection::commit).hasFieldOrPropertyWithValue("SQLState", "40001");

      statement.execute("ALTER TABLE entries ADD note TEXT DEFAULT 'late'");
      assertThat(Application.text(statement.executeQuery("SELECT * FROM entries")))
          .isEqualTo("2 1 late");
      connection.rollback();
      statement.execute("DELETE FROM accounts WHERE id = 2");
    }
    assertThat(seen(BALANCES)).isEqualTo("[[1, 8], [2, 21]]");
    assertThat(seen("SELECT * FROM entries")).isEqualTo("[[2, 1]]");
  }

  @Test
  void theServersPathsAreCorrected() {
    owner.execute("INSERT INTO accounts VALUES (3, 2000000000), (4, NULL)");
    owner.execute("DELETE FROM accounts WHERE id = 2");
    TacitClient unread = owner.withMaxRead(0);
    QueryResult totals =
        unread.query("SELECT COUNT(*), SUM(balance), MAX(balance) FROM accounts WHERE id > 0");
    assertThat(totals.stats().paths()).containsOnly("scan");
    assertThat(Answers.rows(totals)).hasToString("[[3, 2000000010, 2000000000]]");
    assertThat(Answers.rows(unread.query(BALANCES)))
        .hasToString("[[1, 10], [3, 2000000000], [4, null]]");
    assertThat(owner.tables())
        .filteredOn("name", "accounts")
        .extracting("rows")
        .containsExactly(3L);
  }

  @Test
  void writersOfOneGatewayShareCommitsAndFailAlone() throws Exception {
    owner.execute("CREATE TABLE events (n INT CHECK (n % 10 <> 0) ROLES ())");
    AtomicInteger next = new AtomicInteger();
    Callable<Integer> writer =
        () -> {
          int refused = 0;
          try (Connection connection = connect("postgresql");
              PreparedStatement insert =
                  connection.prepareStatement("INSERT INTO events VALUES (?)")) {
            for (int n = next.incrementAndGet(); n <= 200; n = next.incrementAndGet()) {
              insert.setInt(1, n);
              refused += catchThrowable(insert::execute) == null ? 0 : 1;
            }
          }
          return refused;
        };
    gateway.wire.drain();
    ExecutorService threads = Executors.newCachedThreadPool();
    int refused = 0;
    for (Future<Integer> done : threads.invokeAll(Collections.nCopies(8, writer))) {
      refused += done.get();
    }
    threads.shutdown();
    assertThat(refused).isEqualTo(20);
    assertThat(seen("SELECT COUNT(*), SUM(n) FROM events")).isEqualTo("[[180, 18000]]");
    assertThat(gateway.wire.drain())
        .filteredOn(exchange -> exchange.line().endsWith("/commits"))
        .hasSizeLessThan(150);
  }

  @Test
  void aCommitWhoseReplyIsLostIsMadeOnce() {
    Map<String, String> patient =
        new HashMap<>(gateway.live.variables(gateway.wire.uri(), gateway.live.token));
    patient.put("TACIT_RETRY_SECONDS", "30");
    AtomicInteger commits = new AtomicInteger();
    gateway.wire.loseReply = path -> path.endsWith("/commits") && commits.incrementAndGet() == 1;
    try (TacitClient client = TacitClient.connect(patient)) {
      client.execute(TAKE);
    }
    assertThat(commits).hasValue(2);
    assertThat(seen(BALANCES)).isEqualTo("[[1, 9], [2, 20]]");
  }

  @Test
  void aClientThatIsCutOffAtAnyRequestChangesAllOrNothing() {
    String both = "SELECT (SELECT COUNT(*) FROM entries), COUNT(*) FROM accounts";
    int cuts = 0;
    try (TacitClient client = gateway.live.connect(gateway.wire.uri())) {
      for (; seen(both).equals("[[0, 2]]"); cuts++) {
        gateway.wire.requestsLeft.set(cuts);
        try {
          client.transaction(
              session -> {
                session.execute("COMMENT ON TABLE entries IS 'staged'");
                session.execute("INSERT INTO accounts VALUES (3, 0)");
                return session.execute("INSERT INTO entries (account) VALUES (3)");
              });
        } catch (TacitException e) {
          assertThat(e.code()).isEqualTo(ErrorCode.UNAVAILABLE);
        }
      }
    }
    assertThat(cuts).isGreaterThan(5);
    assertThat(seen(both)).isEqualTo("[[1, 3]]");
    assertThat(owner.declarations("entries").toString()).contains("staged");
  }

  @Test
  void aLoadDeclaresItsKeyAndAnAppendKeepsIt() throws IOException {
    Map<String, String> variables =
        gateway.live.variables(gateway.live.service.uri(), gateway.live.token);
    String repeats = gateway.live.file("id,v\n1,a\n1,b\n").toString();
    String sound = gateway.live.file("id,v\n1,a\n2,b\n").toString();
    assertThat(
            CommandRun.of(
                    variables,
                    1,
                    "load",
                    "--encrypted",
                    "--no-planes",
                    "--key",
                    "id",
                    "keyed",
                    repeats)
                .err())
        .contains("keyed_pkey");
    CommandRun.of(
        variables, 0, "load", "--encrypted", "--no-planes", "--key", "id", "keyed", sound);
    assertThat(CommandRun.of(variables, 1, "load", "--encrypted", "--append", "keyed", sound).err())
        .contains("keyed_pkey");
    assertThat(CommandRun.of(variables, 0, "describe", "keyed").err()).contains("PRIMARY KEY");
    assertThat(seen("SELECT * FROM keyed ORDER BY id LIMIT 9")).isEqualTo("[[1, a], [2, b]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POST /v1/commits            | {}
          POST /v1/commits            | {"id":"ID","tables":[null]}
          POST /v1/commits            | {"id":"ID","tables":[{"name":"absent","log":{"records":0,"last":""},"drop":false,"peers":{},"record":{"id":"ID","bytes":"AA=="}}]}
          PUT /v1/turns/ID            | {}
          PUT /v1/turns/short         | {"tables":["accounts"]}
          POST /v1/sequences/ID?count=-1 | {}
          """)
  void aMalformedRequestIsRefused(String line, String body) {
    String id = "0".repeat(32);
    Rest.assertProblem(
        gateway.live.rest(gateway.live.token).send(line.replace("ID", id), body.replace("ID", id)),
        400,
        ErrorCode.BAD_REQUEST);
  }
}
