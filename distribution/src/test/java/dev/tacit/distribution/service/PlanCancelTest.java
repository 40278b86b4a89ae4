package dev.tacit.distribution.service;

import static dev.tacit.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.planner.PreparedPlan;
import dev.tacit.planner.cube.CubeQuery;
import dev.tacit.planner.cube.CubeReader;
import dev.tacit.planner.cube.Cubes;
import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.planner.cube.Template;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.TacitClient;
import dev.tacit.service.config.Setting;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A template whose cube would take hours ends with its client, and holds up nobody meanwhile. */
class PlanCancelTest {
  private static final String CROSS_JOIN =
      "SELECT COUNT(*) FROM a x, a y, a z WHERE x.v < 50 AND x.id + y.id > z.id";
  private static final String RUNNING = "tacit_plans_running";
  private static final String CANCELLED = "tacit_plan_run_seconds_count{outcome=\"cancelled\"}";

  @TempDir static Path directory;
  private static LiveService live;

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory, settings -> settings.with(Setting.PLAN_SECONDS, 3600));
    live.load(
        "a",
        IntStream.range(0, 10_000)
            .mapToObj(i -> i + "," + i % 100)
            .collect(Collectors.joining("\n", "id,v\n", "\n")));
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  private static double metric(String name) {
    return live.rest(live.token)
        .send("GET /actuator/prometheus")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
        .sum();
  }

  private static Socket askForPlan(String template) throws IOException {
    URI service = live.service.uri();
    byte[] body =
        Json.write(
            new PlanRequest(
                Plan.VERSION,
                template,
                Map.of("a", live.client.tables().get(0).version()),
                null,
                null));
    Socket socket = new Socket(service.getHost(), service.getPort());
    write(
        socket,
        "POST /v1/plans",
        "Content-Type: application/json\r\nContent-Length: " + body.length);
    socket.getOutputStream().write(body);
    return socket;
  }

  private static void write(Socket socket, String line, String headers) throws IOException {
    String head = "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n";
    socket.getOutputStream().write(head.formatted(line, live.token, headers).getBytes(UTF_8));
  }

  @Test
  void othersPlanBesideASlowCubeUntilItIsCancelled() throws Exception {
    double cancelled = metric(CANCELLED);
    RunningQuery slow = live.client.queryAsync(CROSS_JOIN);
    eventually("the cube is being built", () -> metric(RUNNING) == 1);
    try (TacitClient other = live.connect(live.token("other", AccessRole.WRITER))) {
      other.loadPublic("s", live.file("x\n1\n2\n"));
      assertThat(Answers.rows(other.query("SELECT SUM(x) FROM s WHERE x > 1")))
          .hasToString("[[2]]");
    }
    assertThat(Answers.rows(live.client.query("SELECT COUNT(*) FROM a WHERE v < 3")))
        .hasToString("[[300]]");
    assertThat(slow).isNotDone();

    slow.cancel(true);
    eventually("the cube is given up", () -> metric(RUNNING) == 0);
    assertThat(metric(CANCELLED)).isEqualTo(cancelled + 1);
  }

  @Test
  void aTemplateIsBuiltOnceAtATimeAndOnlyForAnOpenConnection() throws Exception {
    double cancelled = metric(CANCELLED);
    String template = CROSS_JOIN.replace("50", "$1");
    Socket first = askForPlan(template);
    eventually("the first runs", () -> metric(RUNNING) == 1);
    Socket second = askForPlan(template);
    eventually("the second waits", () -> metric("tacit_plans_waiting") == 1);

    first.close();
    eventually("the second takes over", () -> metric("tacit_plans_waiting") == 0);
    assertThat(metric(RUNNING)).isEqualTo(1);
    // With a reset, as when a process is killed before it has read everything.
    second.setSoLinger(true, 0);
    second.close();
    eventually("nothing runs", () -> metric(RUNNING) == 0);
    assertThat(metric(CANCELLED)).isEqualTo(cancelled + 2);
  }

  @Test
  void aPlanSearchEndsWhenItIsNoLongerWanted() throws SQLException {
    CubeQuery query =
        new CubeQuery(
            Template.of(
                Parsed.template("SELECT COUNT(*) FROM a WHERE v < $1")
                    .resolve(new Snapshot(live.client.tables()))
                    .block(),
                null));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement database = connection.createStatement()) {
      Cubes cubes =
          CubeReader.read(
              query, database, table -> "(SELECT 1 AS id, 2 AS v)", PlannerOptions.DEFAULT);
      assertThatThrownBy(
              () ->
                  Deadline.cancellable(
                      () -> {
                        throw new CancellationException();
                      },
                      () ->
                          fail(
                              "It ended: "
                                  + PreparedPlan.of(cubes, null, PlannerOptions.DEFAULT).bytes())))
          .isInstanceOf(CancellationException.class);
    }
  }

  @Test
  void aPipelinedRequestIsNoSignOfALostClient() throws Exception {
    String template = "SELECT COUNT(*) FROM a x, a y WHERE x.v < $1 AND x.id + y.id > x.v";
    try (Socket socket = askForPlan(template)) {
      eventually(
          "it runs or has run",
          () -> metric(RUNNING) == 1 || socket.getInputStream().available() > 0);
      write(socket, "GET /v1/tables", "Connection: close");
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .containsSubsequence("HTTP/1.1 200", "\"rounds\"", "HTTP/1.1 200", "\"tables\"");
    }
  }
}
