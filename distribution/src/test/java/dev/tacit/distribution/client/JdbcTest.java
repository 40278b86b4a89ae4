package dev.tacit.distribution.client;

import static dev.tacit.distribution.harness.Application.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.base.Throwables;
import dev.tacit.distribution.harness.Application;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.Token;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.testkit.Eventually;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The driver through plain JDBC. */
class JdbcTest {
  private static final String HUGE = "123456789012345678901234567890.12";

  @TempDir static Path directory;
  private static LiveService live;
  private Connection connection;
  private Statement statement;

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory);
    live.load(
        "sales",
        """
        id,city,amount,sold,paid_at,paid
        1,Oslo,12.50,2024-03-01,2024-03-01 10:30:00.123456,true
        2,Lima,0.10,2024-03-02,2024-03-02 23:00:00,false
        3,Oslo,%s,2024-04-09,,true
        """
            .formatted(HUGE));
    load("many", LongStream.rangeClosed(1, 1200));
    // A scan of so many wide values is still running when a cancellation arrives.
    load("wide", new Random(4).longs(20_000, 0, 1L << 32));
  }

  private static void load(String table, LongStream numbers) throws IOException {
    live.load(
        table, numbers.mapToObj(Long::toString).collect(Collectors.joining("\n", "n\n", "\n")));
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  @BeforeEach
  void open() throws SQLException {
    connection =
        DriverManager.getConnection(Application.jdbcUrl(live, live.service.uri()), "", live.token);
    statement = connection.createStatement();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  private String query(String sql) throws SQLException {
    return text(statement.executeQuery(sql));
  }

  /** Constants in this class that must not show hold "hush" or 7777. */
  private static Throwable refused(String state, ThrowingCallable call) {
    SQLException failure = catchThrowableOfType(SQLException.class, call);
    assertThat((Throwable) failure).as("a failure with state " + state).isNotNull();
    String trace = Throwables.getStackTraceAsString(failure);
    assertThat(failure.getSQLState()).as(trace).isEqualTo(state);
    assertThat(trace.replace(directory.toString(), "")).doesNotContain("hush", "7777", live.token);
    return failure;
  }

  private interface Setter {
    void set(PreparedStatement statement) throws SQLException;
  }

  private void eachMatches(String condition, String idSum, Setter... setters) throws SQLException {
    PreparedStatement query =
        connection.prepareStatement("SELECT SUM(id) /* ? */ FROM sales WHERE " + condition);
    for (int i = 0; i < setters.length; i++) {
      query.clearParameters();
      setters[i].set(query);
      assertThat(text(query.executeQuery())).as("%s, setter %d", condition, i).isEqualTo(idSum);
    }
  }

  @Test
  void parametersTakeTheTypeOfTheirColumn() throws SQLException {
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"), Locale.ROOT);
    LocalDateTime time = LocalDateTime.parse("2024-03-01T10:30:00.123456");
    eachMatches(
        "amount = ?",
        "2",
        s -> s.setDouble(1, 0.1),
        s -> s.setFloat(1, 0.1f),
        s -> s.setString(1, "0.10"),
        s -> s.setBigDecimal(1, new BigDecimal("0.1000")),
        s -> s.setObject(1, "0.104", JDBCType.DECIMAL, 2));
    eachMatches(
        "id > ?", "3", s -> s.setInt(1, 2), s -> s.setDouble(1, 2.5), s -> s.setString(1, "2"));
    eachMatches("id * ? > 5", "3", s -> s.setLong(1, 2), s -> s.setString(1, "2"));
    eachMatches(
        "sold = ?",
        "2",
        s -> s.setString(1, "2024-03-02"),
        s -> s.setDate(1, Date.valueOf("2024-03-02")),
        s -> s.setObject(1, LocalDate.of(2024, 3, 2)),
        s -> s.setTimestamp(1, Timestamp.valueOf("2024-03-02 00:00:00")),
        s -> s.setDate(1, new Date(Instant.parse("2024-03-01T15:00:00Z").toEpochMilli()), tokyo));
    eachMatches(
        "paid_at = ?",
        "1",
        s -> s.setTimestamp(1, Timestamp.valueOf(time)),
        s -> s.setObject(1, time),
        s -> s.setObject(1, time.plusHours(2).atOffset(ZoneOffset.ofHours(2))),
        s -> s.setTimestamp(1, Timestamp.from(time.toInstant(ZoneOffset.ofHours(9))), tokyo));
    eachMatches(
        "paid = ?",
        "4",
        s -> s.setBoolean(1, true),
        s -> s.setString(1, "true"),
        s -> s.setObject(1, 1, Types.BIT));
    eachMatches(
        "city = ? OR city = '?'",
        "null",
        s -> s.setNull(1, Types.VARCHAR, "VARCHAR"),
        s -> s.setString(1, null));
    eachMatches(
        "id IN (?)",
        "4",
        s -> s.setArray(1, connection.createArrayOf("int8", new Long[] {1L, 3L})),
        s -> s.setObject(1, new int[] {1, 3}),
        s -> s.setObject(1, List.of("1", "3")));
    eachMatches("id IN (?)", "null", s -> s.setObject(1, List.of()));
  }

  @Test
  void aFailedOrMissingSetterLeavesNoOldValue() throws SQLException {
    PreparedStatement query =
        connection.prepareStatement("SELECT COUNT(*) FROM sales WHERE city = ?");
    refused("07001", query::executeQuery);
    refused("07009", () -> query.setString(2, "hush"));
    for (Setter failing :
        List.<Setter>of(
            s -> s.setCharacterStream(1, new StringReader("hush")),
            s -> s.setObject(1, new StringReader("hush")))) {
      query.setString(1, "Oslo");
      refused("0A000", () -> failing.set(query));
      refused("07001", query::executeQuery);
    }
  }

  @Test
  void gettersAreExactOrRefuse() throws SQLException {
    ResultSet result = statement.executeQuery("SELECT * FROM sales ORDER BY id");
    refused("24000", () -> result.getInt(1));
    assertThat(result.next()).isTrue();
    List<Object> objects = new ArrayList<>();
    for (int i = 1; i <= 6; i++) {
      objects.add(result.getObject(i));
      assertThat(result.getObject(i).getClass().getName())
          .isEqualTo(result.getMetaData().getColumnClassName(i));
    }
    assertThat(objects)
        .containsExactly(
            1L,
            "Oslo",
            new BigDecimal("12.50"),
            Date.valueOf("2024-03-01"),
            Timestamp.valueOf("2024-03-01 10:30:00.123456"),
            true);
    assertThat(result.getObject("SOLD", LocalDate.class)).isEqualTo("2024-03-01");
    assertThat(
            result
                .getTimestamp(
                    "paid_at",
                    Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"), Locale.ROOT))
                .toInstant())
        .isEqualTo("2024-03-01T01:30:00.123456Z");
    assertThat(result.getDouble("amount")).isEqualTo(12.5);
    assertThat(refused("22003", () -> result.getInt("amount")))
        .hasMessageStartingWith("Column 3")
        .hasMessageNotContaining("12.5");
    refused("22008", () -> result.getDate("paid_at"));
    assertThat(refused("22018", () -> result.getLong("city"))).hasMessageNotContaining("Oslo");
    assertThat(List.of(result.next(), result.next(), result.isLast())).containsOnly(true);
    assertThat(result.getBigDecimal("amount")).isEqualTo(new BigDecimal(HUGE));
    assertThat(result.wasNull()).isFalse();
    assertThat(result.getLong("paid_at")).isZero();
    assertThat(result.wasNull()).isTrue();
    assertThat(result.getMetaData().getScale(3)).isEqualTo(2);
    assertThat(result.next()).isFalse();
    assertThat(query("SELECT SUM(amount) FROM sales WHERE id > 0"))
        .isEqualTo("123456789012345678901234567902.72");
    assertThat(result.isClosed()).isTrue();
  }

  @Test
  void maxRowsIsALimitAndTheCapIsNeverASilentCut() throws SQLException {
    assertThat(refused("54000", () -> query("SELECT n FROM many"))).hasMessageContaining("maxRows");
    statement.setMaxRows(2);
    assertThat(query("SELECT n FROM many ORDER BY n DESC; -- newest")).isEqualTo("1200; 1199");
    assertThat(query("SELECT n FROM many ORDER BY n OFFSET 5")).isEqualTo("6; 7");
    assertThat(query("SELECT n FROM many ORDER BY n LIMIT 3")).isEqualTo("1; 2");
    assertThat(query("SELECT paid_at IS NULL FROM sales ORDER BY paid_at DESC"))
        .isEqualTo("true; false");
    assertThat(query("WITH s AS (SELECT id FROM sales) SELECT id FROM s UNION SELECT 0 ORDER BY 1"))
        .isEqualTo("0; 1");
    statement.setMaxRows(1100);
    assertThat(query("SELECT n FROM many").split(";", -1)).hasSize(1100);
    try (Connection wide =
        DriverManager.getConnection(
            Application.jdbcUrl(live, live.service.uri()) + "&maxRows=1200", "", live.token)) {
      assertThat(text(wide.createStatement().executeQuery("SELECT n FROM many")).split(";", -1))
          .hasSize(1200);
    }
    statement.setMaxRows(Integer.MAX_VALUE);
    refused("54000", () -> query("SELECT n FROM many"));
  }

  @Test
  void changesAreCountedAndAnInsertBatchIsAtomic() throws SQLException {
    assertThat(statement.execute("CREATE TABLE ledger (id BIGINT NOT NULL, amount DECIMAL(6,2))"))
        .isFalse();
    assertThat((Throwable) statement.getWarnings()).hasMessageContaining(live.home().toString());
    PreparedStatement insert = connection.prepareStatement("INSERT INTO ledger VALUES (?, ?)");
    assertThat(insert.executeBatch()).isEmpty();
    for (Integer id : Arrays.asList(1, 2, null)) {
      insert.setObject(1, id);
      insert.setString(2, "7777.00");
      insert.addBatch();
    }
    assertThat(((BatchUpdateException) refused("23502", insert::executeBatch)).getUpdateCounts())
        .isEmpty();
    for (int id = 1; id <= 3; id++) {
      insert.setInt(1, id);
      insert.setDouble(2, id / 10.0);
      insert.addBatch();
    }
    assertThat(insert.executeBatch()).containsExactly(1, 1, 1);
    assertThat(insert.getMetaData()).isNull();
    assertThat(insert.getParameterMetaData().getParameterType(2)).isEqualTo(Types.DECIMAL);

    statement.addBatch("DELETE FROM ledger WHERE id < 3");
    statement.addBatch("DELETE FROM ledger WHERE nothing = 7777");
    statement.addBatch("DELETE FROM ledger");
    assertThat(((BatchUpdateException) refused("42703", statement::executeBatch)).getUpdateCounts())
        .containsExactly(2);
    PreparedStatement update = connection.prepareStatement("UPDATE ledger SET amount = amount + ?");
    update.setString(1, "1");
    assertThat(update.executeUpdate()).isEqualTo(1);
    assertThat(update.getMoreResults()).isFalse();
    assertThat(update.getUpdateCount()).isEqualTo(-1);
    statement.setMaxRows(10);
    assertThat(query("SELECT * FROM ledger ORDER BY amount")).isEqualTo("3 1.30");
    statement.executeUpdate("DROP TABLE ledger");
  }

  @Test
  void noChangeIsMadeThatAnErrorOrARollbackWouldSeemToUndo() throws SQLException {
    String drop = "DROP TABLE sales";
    refused("07005", () -> statement.executeQuery(drop));
    refused("07005", () -> connection.prepareStatement(drop).executeQuery());
    refused("07003", () -> statement.executeUpdate("SELECT 7777"));
    statement.addBatch(drop);
    statement.addBatch("SELECT 7777");
    refused("07003", statement::executeBatch);
    refused("25P01", connection::rollback);
    refused("0A000", () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
    connection.setReadOnly(true);
    refused("25006", () -> statement.execute(drop));
    connection.setReadOnly(false);
    connection.setAutoCommit(false);
    statement.execute("CREATE TABLE undone (id INT ROLES ())");
    refused("0A000", () -> statement.execute("INSERT INTO sales (id) VALUES (7777)"));
    refused("25P02", connection::commit);
    refused("42P01", () -> query("SELECT * FROM undone"));
    connection.rollback();
    assertThat(query("SELECT COUNT(*) FROM sales")).isEqualTo("3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "42601 | SELECT 'hush' FROM WHERE 7777",
        "42601 | SELECT COUNT(*) FROM sales WHERE city = 'hush",
        "42P01 | SELECT COUNT(*) FROM nowhere WHERE x = 'hush'",
        "42703 | SELECT nothing FROM sales WHERE id = 7777",
        "22023 | SELECT COUNT(*) FROM sales WHERE sold = 'hush'",
        "22000 | SELECT 7777 / 0",
        "0A000 | SELECT ARRAY['hush']",
        "42P07 | CREATE TABLE sales (x BIGINT RANGE 1 TO 7777)"
      })
  void failuresHaveAStateAndShowNoConstant(String state, String sql) throws SQLException {
    assertThat(refused(state, () -> statement.execute(sql)))
        .hasCauseInstanceOf(TacitException.class);
    PreparedStatement prepared = connection.prepareStatement(sql);
    refused(state, prepared::execute);
    assertThat(
            List.of(
                    connection,
                    connection.getMetaData(),
                    connection.getMetaData().getURL(),
                    prepared,
                    connection.createArrayOf("text", new String[] {"hush"}))
                .toString())
        .doesNotContain("hush", live.token);
  }

  @Test
  void connectingChecksTheTokenAndClosingEndsOnlyThatConnection() throws SQLException {
    String url = Application.jdbcUrl(live, live.service.uri());
    refused("28000", () -> DriverManager.getConnection(url, "", "tacit_hush"));
    Token token =
        live.admin(live.token)
            .createToken("default", new TokenRequest("dana", AccessRole.ANALYST, null));
    try (Connection analyst = DriverManager.getConnection(url, "", token.secret())) {
      assertThat(analyst.isValid(0)).isTrue();
      refused("42501", () -> analyst.createStatement().execute("DROP TABLE sales"));
      live.admin(live.token).revokeToken("default", token.id());
      assertThat(analyst.isValid(0)).isFalse();
      refused("28000", () -> analyst.getMetaData().getTables(null, null, null, null));
    }
    try (Connection twin = DriverManager.getConnection(url, "", live.token)) {
      connection.close();
      connection.close();
      assertThat(statement.isClosed()).isTrue();
      refused("08003", connection::createStatement);
      assertThat(text(twin.createStatement().executeQuery("SELECT 1"))).isEqualTo("1");
    }
  }

  @Test
  void metadataDescribesTablesResultsAndParameters() throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();
    assertThat(
            text(
                meta.getTables(null, "%", "S_LE%", new String[] {"TABLE"}),
                "TABLE_NAME",
                "TABLE_TYPE"))
        .isEqualTo("sales TABLE");
    assertThat(meta.getTables(null, "other", "%", null).isBeforeFirst()).isFalse();
    assertThat(
            text(
                meta.getColumns("", "", "sales", "%a%"),
                "COLUMN_NAME",
                "TYPE_NAME",
                "DECIMAL_DIGITS",
                "IS_NULLABLE",
                "ORDINAL_POSITION"))
        .isEqualTo("amount DECIMAL 2 NO 3; paid_at TIMESTAMP 6 YES 5; paid BOOLEAN 0 NO 6");
    assertThat(text(meta.getTypeInfo(), "TYPE_NAME"))
        .isEqualTo(
            "BIGINT; BYTEA; CHAR; NUMERIC; DECIMAL; INTEGER; SMALLINT; REAL; DOUBLE; VARCHAR;"
                + " BOOLEAN; DATE; TIME; TIMESTAMP; INTERVAL; UUID; JSONB; TIMESTAMPTZ");
    assertThat(meta.getDatabaseProductName() + " " + meta.getDriverVersion())
        .matches("Tacit \\d+\\.\\d+.*");
    assertThat(
            List.of(
                !meta.supportsTransactions(),
                meta.supportsANSI92FullSQL(),
                meta.supportsSchemasInDataManipulation(),
                meta.isReadOnly()))
        .containsOnly(false);
    assertThat(meta.nullsAreSortedHigh()).isTrue();

    PreparedStatement query =
        connection.prepareStatement(
            "SELECT city, SUM(amount) AS total FROM sales WHERE sold > ? AND id IN (?) GROUP BY 1");
    ParameterMetaData parameters = query.getParameterMetaData();
    assertThat(
            List.of(
                parameters.getParameterCount(),
                parameters.getParameterType(1),
                parameters.getParameterType(2)))
        .containsExactly(2, Types.DATE, Types.BIGINT);
    ResultSetMetaData columns = query.getMetaData();
    assertThat(
            List.of(
                columns.getColumnTypeName(1),
                columns.getColumnLabel(2),
                columns.getColumnTypeName(2)))
        .containsExactly("VARCHAR", "total", "DECIMAL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "timeout", "close", "interrupt"})
  void aQueryThatIsCutShortIsCancelledOnTheService(String how) throws Exception {
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        Connection watched =
            DriverManager.getConnection(Application.jdbcUrl(live, wire.uri()), "", live.token)) {
      String sql = "SELECT SUM(n) FROM wide WHERE n BETWEEN 7777 AND 77777777";
      live.client.prepare(sql);
      Statement slow = watched.createStatement();
      CompletableFuture<Void> arrived = new CompletableFuture<>();
      CompletableFuture<Void> released = new CompletableFuture<>();
      wire.waitMillis = 0;
      wire.before =
          path -> {
            if (path.contains("/queries")) {
              arrived.complete(null);
              released.join();
            }
          };
      slow.setQueryTimeout(how.equals("timeout") ? 1 : 0);
      ExecutorService caller = Executors.newSingleThreadExecutor();
      CompletableFuture<Throwable> failure =
          CompletableFuture.supplyAsync(
              () -> refused("57014", () -> slow.executeQuery(sql)), caller);
      try {
        CompletableFuture.anyOf(arrived, failure).join();
        if (how.equals("cancel")) {
          slow.cancel();
        } else if (how.equals("close")) {
          slow.close();
        } else if (how.equals("interrupt")) {
          caller.shutdownNow();
        }
        assertThat(failure.get(2, TimeUnit.MINUTES) instanceof SQLTimeoutException)
            .isEqualTo(how.equals("timeout"));
      } finally {
        released.complete(null);
        caller.shutdown();
      }
      // The timeout may have come before the query was sent.
      if (!how.equals("timeout") || arrived.isDone()) {
        Eventually.eventually(
            "the service is told",
            () -> wire.drain().stream().anyMatch(e -> e.line().startsWith("DELETE /v1/queries")));
      }
      if (!slow.isClosed()) {
        slow.setQueryTimeout(0);
        assertThat(text(slow.executeQuery("SELECT SUM(id) FROM sales"))).isEqualTo("6");
      }
    }
  }
}
