package dev.tacit.distribution.gateway;

import static dev.tacit.distribution.harness.LiveGateway.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two gateways on one home, each in a process of its own. */
class GatewayReplicasTest {
  @TempDir static Path directory;
  @AutoClose private static LiveGateway team;
  private static Process replica;
  private static int port;

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.tacit.distribution.Main",
                "gateway",
                "--port=0",
                "--postgres-port=0",
                "--users=" + team.settings.users())
            .redirectErrorStream(true);
    builder.environment().putAll(team.settings.variables());
    replica = builder.start();
    port =
        Integer.parseInt(
            replica
                .inputReader(UTF_8)
                .lines()
                .filter(line -> line.contains("is ready"))
                .findFirst()
                .orElseThrow()
                .replaceFirst(".* ", ""));
  }

  @AfterAll
  static void stop() {
    replica.destroyForcibly();
  }

  private static Connection second() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/tacit", "analyst", team.writer);
  }

  private static String value(Connection connection, String sql) throws SQLException {
    return rows(connection.createStatement().executeQuery(sql)).get(0).get(0);
  }

  @Test
  void whatOneHasSeenBindsTheOther() throws Exception {
    try (Connection one = team.connect("analyst", team.writer, "");
        Connection two = second()) {
      one.createStatement().execute("CREATE TABLE shared (n INT); INSERT INTO shared VALUES (4)");
      assertThat(value(two, "SELECT SUM(n) FROM shared")).isEqualTo("4");
      one.createStatement().execute("CREATE TABLE swapped (n INT)");
      Map<String, String> stranger = new HashMap<>(team.settings.variables());
      stranger.put("TACIT_HOME", directory.resolve("stranger").toString());
      try (TacitClient other = TacitClient.connect(stranger)) {
        other.loadPublic(
            "swapped", team.live.file("n\n9\n"), LoadOptions.DEFAULT.mode(LoadMode.REPLACE));
      }
      assertThatThrownBy(() -> value(two, "SELECT SUM(n) FROM swapped"))
          .hasMessageContaining("TRUST TABLE");
    }
  }

  @Test
  void advisoryLocksHoldBetweenThem() throws Exception {
    try (Connection two = second()) {
      try (Connection one = team.connect("analyst", team.writer, "")) {
        value(one, "SELECT pg_advisory_lock_shared(7)");
        assertThat(value(two, "SELECT pg_try_advisory_lock(7)")).isEqualTo("f");
        assertThat(value(two, "SELECT pg_try_advisory_xact_lock_shared(7)")).isEqualTo("t");
        assertThat(value(two, "SELECT pg_try_advisory_lock(8)")).isEqualTo("t");
        assertThat(value(one, "SELECT pg_try_advisory_lock(7)")).isEqualTo("t");
        two.createStatement().execute("SET lock_timeout = 300");
        assertThatThrownBy(() -> value(two, "SELECT pg_advisory_lock_shared(7)"))
            .hasFieldOrPropertyWithValue("SQLState", "55P03");
      }
      two.createStatement().execute("SET lock_timeout = '2min'");
      assertThat(value(two, "SELECT pg_advisory_lock(7)")).isEmpty();
    }
  }
}
