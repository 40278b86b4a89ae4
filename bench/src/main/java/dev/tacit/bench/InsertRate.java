package dev.tacit.bench;

import com.google.common.base.Verify;
import com.google.common.collect.Iterables;
import dev.tacit.reference.PostgresAnswers;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.sdk.vault.Seal;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Eight clients insert single flights through one gateway, and the same into a PostgreSQL before
 * and after.
 */
final class InsertRate {
  private static final int CLIENTS = 8;

  /** These fill the log once, and warm the JVMs. */
  private static final int WARM_UP = LogBound.DEFAULT.added() + CLIENTS;

  /** Enough for two folds. */
  private static final int ROWS = 2 * WARM_UP;

  private final Flights flights;
  private final String postgres;

  InsertRate(Flights flights, String postgres) {
    this.flights = flights;
    this.postgres = postgres;
  }

  void measure() throws IOException, SQLException, InterruptedException, ExecutionException {
    List<List<@Nullable Object>> first = flights.newRows(WARM_UP);
    List<List<@Nullable Object>> rows = flights.newRows(ROWS);
    double plain = ofPostgres(first, rows);
    double warming;
    double rate;
    long folded;
    try (GatewayProcess gateway =
        new GatewayProcess(flights.run.service().variables(StorageRun.USER))) {
      warming = rate(gateway.url, first);
      long before = flights.storedRows();
      rate = rate(gateway.url, rows);
      folded = flights.storedRows() - before;
    }
    double after = ofPostgres(first, rows);
    for (List<List<@Nullable Object>> part :
        Iterables.partition(Iterables.concat(first, rows), 2048)) {
      flights.run.plain().update(Flights.insert(part));
    }

    Report report = flights.run.report();
    report.add(
        String.format(
            Locale.ROOT,
            "%d clients inserted %,d single rows: %,.0f a second through the gateway, while %,d"
                + " were folded, and %,.0f while it warmed up. PostgreSQL took %,.0f before and"
                + " %,.0f after.",
            CLIENTS,
            ROWS,
            rate,
            folded,
            warming,
            plain,
            after));
    report
        .targets()
        .atMost("PostgreSQL's rate of inserts, over Tacit's", (plain + after) / 2 / rate, 20, "x");
  }

  private double ofPostgres(List<List<@Nullable Object>> first, List<List<@Nullable Object>> rows)
      throws SQLException, InterruptedException, ExecutionException {
    String schema = "tacit_bench_" + Seal.randomId();
    try (Connection connection = DriverManager.getConnection(postgres);
        Statement statement = connection.createStatement()) {
      try (ResultSet durable =
          statement.executeQuery(
              "SELECT current_setting('fsync') = 'on' AND current_setting('synchronous_commit') ="
                  + " 'on'")) {
        Verify.verify(
            durable.next() && durable.getBoolean(1),
            "The PostgreSQL must have fsync and synchronous_commit on");
      }
      statement.execute("CREATE SCHEMA " + schema);
      try {
        statement.execute(
            "CREATE TABLE "
                + schema
                + ".flights "
                + PostgresAnswers.columns("flights", flights.run.plain()));
        String url = postgres + (postgres.contains("?") ? "&" : "?") + "currentSchema=" + schema;
        rate(url, first);
        return rate(url, rows);
      } finally {
        statement.execute("DROP SCHEMA " + schema + " CASCADE");
      }
    }
  }

  private double rate(String url, List<List<@Nullable Object>> rows)
      throws InterruptedException, ExecutionException {
    Queue<List<@Nullable Object>> left = new ConcurrentLinkedQueue<>(rows);
    Callable<Boolean> client = () -> insert(url, left);
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    long start = System.nanoTime();
    try {
      for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
    double rate = rows.size() / ((System.nanoTime() - start) / 1e9);
    System.err.printf(Locale.ROOT, "%,d rows at %,.0f a second%n", rows.size(), rate);
    return rate;
  }

  private boolean insert(String url, Queue<List<@Nullable Object>> left) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO flights VALUES ("
                    + String.join(", ", Collections.nCopies(flights.columns.size(), "?"))
                    + ")")) {
      for (List<@Nullable Object> row = left.poll(); row != null; row = left.poll()) {
        for (int i = 0; i < row.size(); i++) {
          insert.setObject(i + 1, row.get(i), Types.OTHER);
        }
        Verify.verify(insert.executeUpdate() == 1);
      }
    }
    return true;
  }
}
