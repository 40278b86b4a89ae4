package dev.tacit.distribution.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.LoadOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A team keeps working through one gateway while its keys are rotated. */
class GatewayRotationTest {
  @Test
  void threeReadersAndAWriterStayExactAndARevokedUserIsTurnedAway(@TempDir Path directory)
      throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (LiveGateway team = new LiveGateway(directory);
        Connection leaver = team.connect("reader", team.reader, "")) {
      team.live.client.loadEncrypted(
          "ledger", team.live.file("n\n1\n"), LoadOptions.DEFAULT.depth(2));
      String oldKey = keyOfLedger(team);
      // The table holds 1 to n, for an n between these two.
      AtomicInteger acknowledged = new AtomicInteger(1);
      AtomicInteger begun = new AtomicInteger(1);
      AtomicBoolean rotated = new AtomicBoolean();
      CountDownLatch working = new CountDownLatch(4);
      List<Callable<Void>> steps = new ArrayList<>();
      steps.add(
          () -> {
            String insert =
                "{\"sql\":\"INSERT INTO ledger VALUES (" + begun.incrementAndGet() + ")\"}";
            team.rest(team.writer).json(Map.class, "POST /v1/sql", insert);
            acknowledged.incrementAndGet();
            return null;
          });
      for (String name : List.of("first", "second", "third")) {
        String token = team.users.add(name, false);
        steps.add(
            () -> {
              int least = acknowledged.get();
              List<String> row =
                  name.equals("third") ? overRest(team, token) : overPostgres(team, name, token);
              int n = Integer.parseInt(row.get(0));
              assertThat(n).isBetween(least, begun.get());
              assertThat(row.get(1)).isEqualTo("" + n * (n + 1) / 2);
              return null;
            });
      }
      List<Future<Void>> workers = new ArrayList<>();
      for (Callable<Void> step : steps) {
        workers.add(
            threads.submit(
                () -> {
                  try {
                    step.call();
                  } finally {
                    working.countDown();
                  }
                  while (!rotated.get()) {
                    step.call();
                  }
                  return step.call();
                }));
      }
      try {
        working.await();
        assertThat(team.live.client.rotateKeys(ChangeListener.NONE).rotated())
            .containsExactly("ledger");
      } finally {
        rotated.set(true);
      }
      for (Future<Void> worker : workers) {
        worker.get();
      }
      assertThat(keyOfLedger(team)).isNotEqualTo(oldKey);
      assertThat(
              LiveGateway.rows(
                  leaver.createStatement().executeQuery("SELECT COUNT(*) FROM ledger")))
          .containsExactly(List.of("" + acknowledged.get()));

      team.users.revoke("reader");
      assertThatThrownBy(() -> leaver.createStatement().executeQuery("SELECT COUNT(*) FROM ledger"))
          .hasMessageContaining("revoked");
      assertThatThrownBy(() -> team.connect("reader", team.reader, ""))
          .hasMessageContaining("revoked");
      assertThat(team.rest(team.reader).send("GET /v1/tables").statusCode()).isEqualTo(401);
    } finally {
      threads.shutdownNow();
    }
  }

  private static final String QUERY = "SELECT COUNT(*), SUM(n) FROM ledger WHERE n > 0";

  private static List<String> overRest(LiveGateway team, String token) {
    String csv =
        team.rest(token).send("POST /v1/sql?format=csv", "{\"sql\":\"" + QUERY + "\"}").body();
    assertThat(csv).hasLineCount(2);
    return List.of(csv.lines().toList().get(1).split(","));
  }

  private static List<String> overPostgres(LiveGateway team, String name, String token)
      throws SQLException {
    try (Connection connection = team.connect(name, token, "")) {
      return LiveGateway.rows(connection.createStatement().executeQuery(QUERY)).get(0);
    }
  }

  private static String keyOfLedger(LiveGateway team) {
    return new Snapshot(team.live.client.tables())
        .find("ledger")
        .orElseThrow()
        .encryption()
        .keyId();
  }
}
