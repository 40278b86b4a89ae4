package dev.tacit.distribution.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.gateway.Gateway;
import dev.tacit.gateway.GatewaySettings;
import dev.tacit.gateway.user.Users;
import dev.tacit.sdk.KeyProtection;
import dev.tacit.sdk.Keys;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A gateway with a reader and a writer, whose requests to a live service are recorded. */
public final class LiveGateway implements AutoCloseable {
  public static final String SALES =
      "city,amount,sold\nOslo,12.50,2024-03-01\nLima,7.25,2024-03-02\nOslo,3.00,2024-04-09\n";

  public final LiveService live;
  public final WireRecorder wire;
  public final GatewaySettings settings;
  public final Users users;
  public final Gateway gateway;
  public final String reader;
  public final String writer;

  public LiveGateway(Path directory) throws IOException {
    live = new LiveService(directory);
    live.load("sales", SALES);
    wire = new WireRecorder(live.service.uri());
    Keys keys = Keys.open(live.home(), KeyProtection.NONE);
    keys.create(128, 7);
    keys.createQueryKeys();
    settings =
        new GatewaySettings(
            live.variables(wire.uri(), live.token),
            "127.0.0.1",
            0,
            0,
            List.of("sql.example"),
            null,
            directory.resolve("users.json"),
            directory.resolve("audit.jsonl"));
    users = new Users(settings.users());
    reader = users.add("reader", false);
    writer = users.add("analyst", true);
    gateway = Gateway.start(settings);
  }

  public int postgresPort() {
    return gateway.postgresPort().orElseThrow();
  }

  public Rest rest(String token) {
    return new Rest(gateway.uri(), token);
  }

  public Connection connect(String user, String token, String options) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + postgresPort() + "/tacit?" + options, user, token);
  }

  /** The variables by which psql and Python's drivers find it. */
  public Map<String, String> libpq(String user, String token) {
    return Map.of(
        "PGHOST",
        "127.0.0.1",
        "PGPORT",
        "" + postgresPort(),
        "PGUSER",
        user,
        "PGPASSWORD",
        token,
        "PGDATABASE",
        "tacit");
  }

  /** Keeps rounds from the service until it is closed. */
  public Hold hold() {
    return hold(path -> path.startsWith("/v1/queries"));
  }

  public Hold hold(Predicate<String> paths) {
    return new Hold(paths);
  }

  /** Holds a request to the service back until it is closed. */
  public final class Hold implements AutoCloseable {
    private final CountDownLatch reached = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);

    private Hold(Predicate<String> paths) {
      wire.before =
          path -> {
            if (paths.test(path)) {
              reached.countDown();
              Uninterruptibles.awaitUninterruptibly(released);
            }
          };
    }

    public void awaitRound() throws InterruptedException {
      assertThat(reached.await(2, TimeUnit.MINUTES)).isTrue();
    }

    @Override
    public void close() {
      wire.before = path -> {};
      released.countDown();
    }
  }

  public static List<List<String>> rows(ResultSet answer) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (answer) {
      while (answer.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= answer.getMetaData().getColumnCount(); i++) {
          row.add(answer.getString(i));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  @Override
  public void close() {
    gateway.close();
    wire.close();
    live.close();
  }
}
