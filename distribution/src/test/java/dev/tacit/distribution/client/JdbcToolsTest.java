package dev.tacit.distribution.client;

import static dev.tacit.distribution.harness.Application.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Defaults;
import com.zaxxer.hikari.HikariDataSource;
import dev.tacit.distribution.harness.Application;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.WireRecorder;
import java.io.IOException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The driver under HikariCP, Spring and sqlline. */
class JdbcToolsTest {
  @TempDir static Path directory;
  private static LiveService live;

  record Sale(String city, BigDecimal total, LocalDate latest, int sales) {}

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory);
    live.load(
        "sales",
        "city,amount,sold\nOslo,12.50,2024-03-01\nLima,7.25,2024-03-02\nOslo,3.00,2024-04-09\n");
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  private static HikariDataSource pool(URI service) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(Application.jdbcUrl(live, service));
    pool.setPassword(live.token);
    pool.setMaximumPoolSize(3);
    return pool;
  }

  @Test
  void pooledConnectionsAnswerTogetherAndPlanOnce() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        HikariDataSource pool = pool(wire.uri());
        Connection first = pool.getConnection();
        Connection second = pool.getConnection();
        Connection third = pool.getConnection()) {
      assertThat(total(first, "Oslo")).isEqualTo("15.50");
      assertThat(wire.drain()).anyMatch(exchange -> exchange.line().endsWith("/plans"));
      pool.evictConnection(first);
      Future<String> lima = threads.submit(() -> total(second, "Lima"));
      Future<String> oslo = threads.submit(() -> total(third, "Oslo"));
      assertThat(List.of(lima.get(), oslo.get())).containsExactly("7.25", "15.50");
      assertThat(wire.drain()).noneMatch(exchange -> exchange.line().matches(".*/(plans|keys/.*)"));
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void aFetchSizeAsksForPagesOnlyWhereTheConnectionSaysSo() throws SQLException {
    String sql = "SELECT city FROM sales WHERE amount > 1 ORDER BY amount";
    String url = Application.jdbcUrl(live, live.service.uri()) + "&maxRows=1";
    try (Connection plain = DriverManager.getConnection(url, "", live.token);
        Connection willing =
            DriverManager.getConnection(url + "&stream=fetchSize", "", live.token);
        Connection always = DriverManager.getConnection(url + "&stream=true", "", live.token)) {
      Statement unasked = plain.createStatement();
      unasked.setFetchSize(1);
      PreparedStatement asked = willing.prepareStatement(sql);
      assertThatThrownBy(() -> unasked.executeQuery(sql))
          .hasMessageContainingAll("maxRows", "stream=true");
      assertThatThrownBy(asked::executeQuery).hasMessageContaining("More than 1 rows");

      asked.setFetchSize(1);
      ResultSet rows = asked.executeQuery();
      List<String> seen = new ArrayList<>();
      while (rows.next()) {
        seen.add(rows.isLast() + rows.getString(1));
      }
      assertThat(seen).containsExactly("falseOslo", "falseLima", "trueOslo");

      Statement cancelled = always.createStatement();
      ResultSet cut = cancelled.executeQuery(sql);
      assertThat(cut.next()).isTrue();
      cancelled.cancel();
      assertThatThrownBy(cut::next).hasMessageContaining("cancelled");
    }
  }

  private static String total(Connection connection, String city) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("SELECT SUM(amount) FROM sales WHERE city = ?")) {
      query.setString(1, city);
      ResultSet result = query.executeQuery();
      assertThat(result.next()).isTrue();
      return result.getString(1);
    }
  }

  @Test
  void springQueriesChangesAndTranslatesFailures() {
    try (HikariDataSource pool = pool(live.service.uri())) {
      JdbcClient jdbc = JdbcClient.create(pool);
      assertThat(
              jdbc.sql(
                      "SELECT city, SUM(amount) AS total, MAX(sold) AS latest, COUNT(*) AS sales"
                          + " FROM sales WHERE city IN (:cities) AND sold < :until GROUP BY city"
                          + " ORDER BY city")
                  .param("cities", List.of("Oslo", "Lima"))
                  .param("until", LocalDate.of(2024, 4, 1))
                  .query(Sale.class)
                  .list())
          .containsExactly(
              new Sale("Lima", new BigDecimal("7.25"), LocalDate.of(2024, 3, 2), 1),
              new Sale("Oslo", new BigDecimal("12.50"), LocalDate.of(2024, 3, 1), 1));
      assertThatThrownBy(() -> jdbc.sql("SELECT * FROM nowhere").query().listOfRows())
          .isInstanceOf(BadSqlGrammarException.class);

      jdbc.sql("CREATE TABLE notes (id BIGINT NOT NULL, due DATE)").update();
      String insert = "INSERT INTO notes VALUES (?, ?)";
      assertThat(
              new JdbcTemplate(pool)
                  .batchUpdate(
                      insert, List.of(new Object[] {1, "2024-05-01"}, new Object[] {2, null})))
          .containsExactly(1, 1);
      assertThatThrownBy(() -> jdbc.sql(insert).params(null, null).update())
          .isInstanceOf(DataIntegrityViolationException.class);

      TransactionTemplate transaction = new TransactionTemplate(new JdbcTransactionManager(pool));
      assertThatThrownBy(
              () ->
                  transaction.executeWithoutResult(
                      status -> {
                        jdbc.sql("DELETE FROM notes").update();
                        jdbc.sql(insert).params(null, null).update();
                      }))
          .isInstanceOf(DataIntegrityViolationException.class);
      transaction.executeWithoutResult(status -> jdbc.sql(insert).params(3, null).update());
      transaction.setReadOnly(true);
      Long count =
          transaction.execute(
              status -> jdbc.sql("SELECT COUNT(*) FROM notes").query(Long.class).single());
      assertThat(count).isEqualTo(3);
    }
  }

  /** Tools ask them all, and some of Avatica's throw. */
  @Test
  void everyQuestionAboutTheDatabaseHasAnAnswer() throws Exception {
    try (Connection connection =
        DriverManager.getConnection(
            Application.jdbcUrl(live, live.service.uri()), "", live.token)) {
      for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
        Object[] arguments =
            Arrays.stream(method.getParameterTypes()).map(Defaults::defaultValue).toArray();
        if (method.invoke(connection.getMetaData(), arguments) instanceof ResultSet result) {
          assertThat(text(result).isEmpty())
              .as(method.getName())
              .isEqualTo(!method.getName().matches("get(Tables|Columns|TableTypes|TypeInfo)"));
        }
      }
    }
  }

  @Test
  void sqllineListsTablesAndRunsAScript() throws Exception {
    Files.writeString(
        directory.resolve("script.sql"),
        """
        !tables
        !columns sales
        !dbinfo
        SELECT nothing FROM sales;
        SELECT city, SUM(amount) AS total, MIN(sold) AS earliest
          FROM sales WHERE sold < '2024-04-01' GROUP BY city ORDER BY city;
        """);
    Path sqlline =
        Path.of(System.getProperty("tacit.root"), "distribution/target/tools/sqlline.jar");
    String output =
        Application.java(
            live,
            sqlline,
            "sqlline.SqlLine",
            "-u",
            "jdbc:tacit:",
            "-n",
            "",
            "-p",
            "",
            "--outputformat=csv",
            "--force=true",
            "--isolation=TRANSACTION_NONE",
            "--run=script.sql");
    assertThat(output)
        .contains(
            "Tacit JDBC",
            "'sales','TABLE'",
            "'sales','amount','3','DECIMAL'",
            "state=42703",
            "'city','total','earliest'\n'Lima','7.25','2024-03-02'\n'Oslo','12.50','2024-03-01'\n")
        .containsOnlyOnce("Error:");
  }
}
