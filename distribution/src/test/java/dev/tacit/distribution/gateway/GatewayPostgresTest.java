package dev.tacit.distribution.gateway;

import static dev.tacit.distribution.harness.LiveGateway.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.testkit.Eventually;
import dev.tacit.testkit.Programs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.FutureTask;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The gateway as pgJDBC, psql and psycopg see it, and the examples of its page. */
class GatewayPostgresTest {
  private static final String TOTAL = "SELECT SUM(amount) FROM sales WHERE city = 'Oslo'";

  @TempDir static Path directory;
  private static LiveGateway team;

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
    team.live.load(
        "kinds",
        """
        n,d,day,moment,flag,word
        9223372036854775807,-12345678901234567890.0001,1999-12-31,1999-12-31 23:59:59.000001,true,"é""\\,{"
        9223372036854775806,0.5000,2024-02-29,2024-02-29 00:00:00,false,
        """);
  }

  @AfterAll
  static void stop() {
    team.close();
  }

  private static void assertState(String state, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(state));
  }

  private static String one(Connection connection, String sql) throws SQLException {
    return rows(connection.createStatement().executeQuery(sql)).get(0).get(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"preferQueryMode=simple", "prepareThreshold=0", "prepareThreshold=-1"})
  void everyTypeGoesBothWaysInEveryMode(String mode) throws SQLException {
    BigDecimal decimal = new BigDecimal("-12345678901234567890.0001");
    LocalDateTime moment = LocalDateTime.parse("1999-12-31T23:59:59.000001");
    try (Connection connection = team.connect("reader", team.reader, mode);
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT n, d, \"day\", moment, flag, word FROM kinds WHERE n = ? AND d = ? AND"
                    + " \"day\" = ? AND moment = ? AND flag = ? AND word = ?")) {
      query.setLong(1, Long.MAX_VALUE);
      query.setBigDecimal(2, decimal);
      query.setDate(3, java.sql.Date.valueOf("1999-12-31"));
      Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
      query.setTimestamp(4, Timestamp.from(moment.toInstant(ZoneOffset.ofHours(9))), tokyo);
      query.setBoolean(5, true);
      query.setString(6, "é\"\\,{");

      ResultSet row = query.executeQuery();
      assertThat(row.next()).isTrue();
      assertThat(
              List.of(
                  row.getObject(1),
                  row.getObject(2),
                  row.getObject(3, LocalDate.class),
                  row.getObject(4, LocalDateTime.class),
                  row.getObject(5),
                  row.getObject(6)))
          .containsExactly(Long.MAX_VALUE, decimal, moment.toLocalDate(), moment, true, "é\"\\,{");
      assertThat(row.next()).isFalse();
      assertThat(one(connection, "SELECT MAX(word) FROM kinds WHERE NOT flag")).isNull();
    }
  }

  @Test
  void aSumPast64BitsIsANumeric() throws SQLException {
    String sum = "SELECT SUM(n) FROM kinds";
    try (Connection plain = team.connect("reader", team.reader, "");
        Connection prepared = team.connect("reader", team.reader, "prepareThreshold=1")) {
      assertThat(one(plain, sum)).isEqualTo("18446744073709551613");
      PreparedStatement query = prepared.prepareStatement(sum + " WHERE d < ?");
      query.setInt(1, 0);
      assertThat(rows(query.executeQuery())).containsExactly(List.of("" + Long.MAX_VALUE));
      query.setInt(1, 1);
      assertThat(rows(query.executeQuery())).containsExactly(List.of("18446744073709551613"));
    }
  }

  @Test
  void statementsAndTablesAreDescribed() throws SQLException {
    try (Connection connection = team.connect("reader", team.reader, "")) {
      PreparedStatement query =
          connection.prepareStatement(
              "SELECT city, SUM(amount) FROM sales WHERE sold < ? GROUP BY city");
      assertThat(query.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DATE);
      assertThat(query.getMetaData().getColumnType(2)).isEqualTo(Types.NUMERIC);
      assertThat(
              rows(
                  connection
                      .getMetaData()
                      .getTables(null, "public", "sal%", new String[] {"TABLE"})))
          .extracting(row -> row.get(2))
          .containsExactly("sales");
      assertThat(rows(connection.getMetaData().getColumns(null, null, "sales", null)))
          .extracting(row -> row.get(3) + " " + row.get(5))
          .containsExactly("city text", "amount numeric", "sold date");
      assertThat(
              one(
                  connection,
                  "SELECT COUNT(*) FROM information_schema.columns WHERE table_name = 'sales'"))
          .isEqualTo("3");
      assertThat(connection.getSchema()).isEqualTo("public");
      assertThat(connection.isValid(0)).isTrue();
    }
  }

  @Test
  void aSettingIsHonouredOrRefused() throws SQLException {
    try (Connection connection =
        team.connect("analyst", team.writer, "readOnlyMode=always&preferQueryMode=simple")) {
      Statement statement = connection.createStatement();
      connection.setReadOnly(true);
      assertState("25006", () -> statement.execute("CREATE TABLE public.kept (n BIGINT)"));
      connection.setReadOnly(false);
      statement.execute("CREATE TABLE public.kept (n BIGINT)");
      statement.execute("DROP TABLE kept");
      statement.execute("SET TIME ZONE 'UTC'");
      assertState("22023", () -> statement.execute("SET timezone = 'America/Atlantis'"));
    }
  }

  @Test
  void theCatalogTakesOnlyItsOwnQueriesAndItsNamesWork() throws SQLException {
    try (Connection connection = team.connect("reader", team.reader, "")) {
      assertThat(one(connection, "SELECT 7 / 2 AS version")).isEqualTo("3");
      assertThat(one(connection, "SELECT 7 / 2, version()")).isEqualTo("3");
      assertThat(
              connection
                  .createStatement()
                  .executeQuery("SELECT version()")
                  .getMetaData()
                  .getColumnLabel(1))
          .isEqualTo("version");
      assertThat(one(connection, "SELECT COUNT(public.sales.city) FROM \"public\".sales"))
          .isEqualTo("3");
    }
  }

  @Test
  void theCatalogReachesNoFile() throws Exception {
    Path file = team.live.file("a\nhush\n");
    try (Connection connection = team.connect("reader", team.reader, "")) {
      for (String source :
          List.of("read_text('" + file + "')", "'" + file + "'", "glob('" + file + "')")) {
        assertState("0A000", () -> one(connection, "SELECT * FROM " + source + ", pg_namespace"));
      }
    }
  }

  @Test
  void whatIsSentTogetherIsOneTransaction() throws SQLException {
    try (Connection connection = team.connect("analyst", team.writer, "")) {
      Statement statement = connection.createStatement();
      statement.execute("CREATE TABLE ledger (n BIGINT NOT NULL)");
      PreparedStatement insert = connection.prepareStatement("INSERT INTO ledger VALUES (?)");
      for (Long n : Arrays.asList(1L, null, 2L)) {
        insert.setObject(1, n);
        insert.addBatch();
      }
      assertState("23502", insert::executeBatch);
      for (long n = 1; n <= 20; n++) {
        insert.setLong(1, n);
        insert.addBatch();
      }
      team.wire.drain();
      assertThat(insert.executeBatch()).hasSize(20).containsOnly(1);
      assertThat(team.wire.drain()).filteredOn(sent -> sent.line().endsWith("/commits")).hasSize(1);
      assertState(
          "42703",
          () -> statement.execute("DELETE FROM ledger WHERE n = 20; SELECT x FROM ledger"));

      connection.setAutoCommit(false);
      statement.setFetchSize(1);
      assertThat(rows(statement.executeQuery("SELECT city FROM sales GROUP BY city"))).hasSize(2);
      assertThat(statement.executeUpdate("DELETE FROM ledger")).isEqualTo(20);
      assertState("23502", () -> statement.execute("INSERT INTO ledger VALUES (NULL)"));
      assertState("25P02", () -> one(connection, "SELECT 1"));
      connection.rollback();
      assertThat(one(connection, "SELECT SUM(n) FROM ledger")).isEqualTo("210");
      connection.commit();
      assertState(
          "0A000", () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
    }
  }

  /** PostgreSQL 15 stores the same rows, and gives the same counts. */
  @ParameterizedTest
  @CsvSource({
    "'', 600, 510",
    "reWriteBatchedInserts=true, 600, 0",
    "literals, 5, 0",
  })
  void whatAFailedBatchSaysIsWhatIsStored(String mode, int size, int stored) throws SQLException {
    try (Connection connection = team.connect("analyst", team.writer, mode);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE parts (n BIGINT NOT NULL)");
      PreparedStatement insert = connection.prepareStatement("INSERT INTO parts VALUES (?)");
      for (long n = 1; n <= size; n++) {
        Long value = n == size ? null : n;
        insert.setObject(1, value, Types.BIGINT);
        insert.addBatch();
        statement.addBatch("INSERT INTO parts VALUES (" + value + ")");
      }
      BatchUpdateException failure =
          catchThrowableOfType(
              BatchUpdateException.class,
              (mode.equals("literals") ? statement : insert)::executeBatch);
      String rows = one(connection, "SELECT COUNT(*) FROM parts");
      statement.execute("DROP TABLE parts");

      assertThat(rows).isEqualTo("" + stored);
      assertThat(
              Arrays.stream(failure.getUpdateCounts()).filter(n -> n != Statement.EXECUTE_FAILED))
          .hasSize(stored);
      assertThat(failure.getNextException().getMessage())
          .doesNotContain("nothing")
          .contains("NOT NULL");
    }
  }

  @Test
  void psycopgsBatchIsStoredWholeOrNotAtAll() throws Exception {
    String script =
        """
        import psycopg
        with psycopg.connect("", autocommit=True) as db:
            db.execute("CREATE TABLE many (n BIGINT NOT NULL)")
            rows = [(n ** 4,) for n in range(599)]
            try:
                db.cursor().executemany("INSERT INTO many VALUES (%s)", rows + [(None,)])
            except psycopg.errors.IntegrityError as e:
                print(e)
            db.cursor().executemany("INSERT INTO many VALUES (%s)", rows)
        with psycopg.connect("") as db:
            db.execute("DELETE FROM many")
            db.rollback()
            print(db.execute("SELECT COUNT(*) FROM many").fetchone())
            db.execute("DROP TABLE many")
        """;
    assertThat(Programs.run(team.libpq("analyst", team.writer), Programs.python(), "-c", script))
        .isEqualTo("Column n is NOT NULL. Give it a value.\n(599,)\n");
  }

  @Test
  void aQueryIsCancelledOrTimesOutAndTheConnectionGoesOn() throws Exception {
    try (Connection connection = team.connect("reader", team.reader, "")) {
      Statement statement = connection.createStatement();
      try (LiveGateway.Hold hold = team.hold()) {
        FutureTask<Void> cancel =
            new FutureTask<>(
                () -> {
                  hold.awaitRound();
                  statement.cancel();
                  return null;
                });
        new Thread(cancel).start();
        assertState("57014", () -> statement.executeQuery(TOTAL));
        cancel.get();
        statement.execute("SET statement_timeout = '50ms'");
        assertThatThrownBy(() -> statement.executeQuery(TOTAL))
            .hasFieldOrPropertyWithValue("SQLState", "57014")
            .hasMessageNotContaining("change");
      }
      statement.execute("RESET statement_timeout");
      assertThat(one(connection, TOTAL)).isEqualTo("15.50");
      statement.execute("SET tacit.max_rows TO 1");
      assertState("54000", () -> one(connection, "SELECT city FROM sales WHERE amount > 1"));
    }
  }

  @Test
  void aQueryEndsWithItsConnection() throws Exception {
    Files.writeString(team.settings.auditLog(), "");
    try (Connection connection = team.connect("reader", team.reader, "");
        LiveGateway.Hold hold = team.hold()) {
      new Thread(new FutureTask<>(() -> one(connection, TOTAL))).start();
      hold.awaitRound();
      connection.abort(Runnable::run);
      Eventually.eventually(
          "the gateway gives the query up",
          () -> Files.readString(team.settings.auditLog()).contains("CANCELLED"));
    }
  }

  @Test
  void theServiceCannotTellValuesApartByHowADriverBindsThem() throws SQLException {
    try (Connection connection = team.connect("reader", team.reader, "");
        PreparedStatement query =
            connection.prepareStatement("SELECT COUNT(*) FROM sales WHERE sold < ?")) {
      List<List<String>> requests = new ArrayList<>();
      for (Object value :
          Arrays.asList("2024-01-01", "2024-03-02", null, java.sql.Date.valueOf("2030-01-01"))) {
        query.setObject(1, value);
        team.wire.drain();
        query.executeQuery().close();
        requests.add(team.wire.drain().stream().map(WireRecorder.Exchange::shape).toList());
      }
      assertThat(requests.subList(2, 4)).containsOnly(requests.get(1));
    }
  }

  @Test
  void loginsAndRolesAreChecked() throws SQLException {
    assertState("28000", () -> team.connect("reader", "wrong", ""));
    assertState("28000", () -> team.connect("analyst", team.reader, ""));
    try (Connection connection = team.connect("reader", team.reader, "")) {
      assertState(
          "42501", () -> connection.createStatement().execute("SELECT 1; DROP TABLE sales"));
      assertState("42P01", () -> one(connection, "SELECT * FROM nothing"));
      assertState("42501", () -> connection.createStatement().execute("SET role = analyst"));
    }
  }

  @Test
  void randomMessagesGetNoInternalError() throws Exception {
    Random random = new Random(7);
    for (int run = 0; run < 300; run++) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      frame(bytes, "", "\0\3\0\0user\0reader\0\0");
      frame(bytes, "p", team.reader + "\0");
      List<String> script =
          new ArrayList<>(
              List.of(
                  "P\0SELECT $1, 1 = ANY($2)\0\0\2\0\0\6\u00a4\0\0\3\u00ef",
                  "B\0\0\0\2\0\1\0\0\0\2\0\0\0\12\0\1\0\0\0\0\0\0\0\7\0\0\0\5{1,2}\0\1\0\1",
                  "DS\0",
                  "DP\0",
                  "E\0\0\0\0\0",
                  "CP\0",
                  "S",
                  "QSHOW timezone\0"));
      if (run > 0) {
        int which = random.nextInt(script.size());
        char[] damaged = script.get(which).toCharArray();
        damaged[random.nextInt(damaged.length)] =
            (char) random.nextInt(random.nextBoolean() ? 3 : 256);
        script.set(which, new String(damaged));
      }
      script.forEach(message -> frame(bytes, message.substring(0, 1), message.substring(1)));
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), team.postgresPort())) {
        socket.getOutputStream().write(bytes.toByteArray());
        socket.shutdownOutput();
        assertThat(new String(socket.getInputStream().readAllBytes(), ISO_8859_1))
            .as("run " + run)
            .contains(run == 0 ? "SELECT 1" : "server_version")
            .doesNotContain("XX000");
      }
    }
  }

  private static void frame(ByteArrayOutputStream bytes, String type, String body) {
    bytes.writeBytes(type.getBytes(ISO_8859_1));
    bytes.writeBytes(ByteBuffer.allocate(4).putInt(4 + body.length()).array());
    bytes.writeBytes(body.getBytes(ISO_8859_1));
  }

  @Test
  void psqlListsAndDescribesTables() throws Exception {
    assertThat(
            Programs.run(
                Map.of("PGPASSWORD", team.reader),
                Programs.require("psql"),
                "-XAt",
                "host=127.0.0.1 user=reader port=" + team.postgresPort(),
                "--set=ON_ERROR_STOP=1",
                "--command=\\dt",
                "--command=\\d sales",
                "--command=SELECT version()"))
        .contains("public|sales|table", "amount|numeric(", "PostgreSQL 14.0 (Tacit)");
  }

  @Test
  void psycopgBindsAndReadsInTextAndBinary() throws Exception {
    String script =
        """
        import datetime as dt, decimal, psycopg
        with psycopg.connect("") as db:
            for binary in False, True:
                for _ in range(4):
                    row = db.cursor(binary=binary).execute(
                        "SELECT SUM(d), MAX(moment), MAX(word) FROM kinds WHERE d < %b AND word = ANY(%b)"
                        " AND word <> ALL(%t) AND moment < %s",
                        [decimal.Decimal("-1E+19"), ['é"\\\\,{', None], ['a,"b'],
                         dt.datetime(2000, 1, 1, 1, tzinfo=dt.timezone(dt.timedelta(hours=1)))]).fetchone()
                    assert row == (decimal.Decimal("-12345678901234567890.0001"),
                                   dt.datetime(1999, 12, 31, 23, 59, 59, 1), 'é"\\\\,{'), row
            db.rollback()
            try:
                db.execute("SELECT COUNT(*) FROM kinds WHERE d < %s", [float("nan")])
            except psycopg.errors.InvalidTextRepresentation:
                print("refused")
        """;
    Path file = Files.writeString(directory.resolve("client.py"), script);
    assertThat(Programs.run(team.libpq("reader", team.reader), Programs.python(), file))
        .isEqualTo("refused\n");
  }

  @Test
  void theExamplesOfTheManualPrintWhatTheySay() throws Exception {
    String page =
        Files.readString(Path.of(System.getProperty("tacit.root"), "docs/gateway.md"))
            .replace("8081", "" + team.gateway.uri().getPort())
            .replace("5433", "" + team.postgresPort());
    Programs.require("curl");
    String path = Programs.require("psql").getParent() + ":" + System.getenv("PATH");
    Map<String, String> variables = Map.of("TOKEN", team.writer, "PATH", path);
    List<MatchResult> examples =
        Pattern.compile("(?s)```(sh|python)\n(.*?)```")
            .matcher(page)
            .results()
            .filter(block -> block.group(2).contains("# prints: "))
            .toList();
    assertThat(examples).hasSize(4);
    for (MatchResult example : examples) {
      String code = example.group(2);
      String output =
          example.group(1).equals("sh")
              ? Programs.run(variables, "bash", "-ec", code)
              : Programs.run(variables, Programs.python(), "-c", code);
      assertThat(output)
          .doesNotContainIgnoringCase("error")
          .contains(
              Pattern.compile("# prints: (.*)")
                  .matcher(code)
                  .results()
                  .map(line -> line.group(1))
                  .toList());
    }
  }
}
