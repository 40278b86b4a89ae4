package dev.tacit.distribution.service;

import static dev.tacit.distribution.harness.Rest.assertProblem;
import static dev.tacit.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.distribution.harness.Scans;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.protocol.wire.QueryStatus.State;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs and uploads: repeats, deadlines, a full queue, broken connections and restarts. */
class JobsTest {
  @TempDir static Path directory;
  private static LiveService live;
  private static Scans scans;
  private static Rest rest;
  private static String reader;

  @BeforeAll
  static void start() throws Exception {
    open(UnaryOperator.identity());
    scans = Scans.of(live);
    reader = rest.reader("e");
  }

  private static void open(UnaryOperator<ServiceSettings> adjust) throws IOException {
    live =
        new LiveService(
            directory,
            settings ->
                adjust.apply(settings.with(Setting.JOB_WORKERS, 1).with(Setting.QUEUE_JOBS, 8)));
    rest = live.rest(live.token);
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  private static List<String> occupy(int jobs) {
    return IntStream.range(0, jobs).mapToObj(i -> rest.queue(reader, scans.lengthy(), "")).toList();
  }

  private static void cancel(List<String> jobs) {
    jobs.forEach(
        job ->
            assertThat(rest.json(QueryStatus.class, "DELETE /v1/queries/" + job, "").state())
                .isIn(State.CANCELLED, State.SUCCEEDED));
  }

  private static TacitClient patient(URI uri) {
    Map<String, String> variables = new HashMap<>(live.variables(uri, live.token));
    variables.remove("TACIT_RETRY_SECONDS");
    return TacitClient.connect(variables);
  }

  @Test
  void anIdempotencyKeyNamesOneJob() {
    List<String> ahead = occupy(1);
    String job = rest.queue(reader, scans.brief().request(), "", "Idempotency-Key", "one");
    assertThat(rest.queue(reader, scans.brief().request(), "", "Idempotency-Key", "one"))
        .isEqualTo(job);
    assertProblem(
        rest.send(
            "POST /v1/queries/scans?reader=" + reader, scans.lengthy(), "Idempotency-Key", "one"),
        400,
        ErrorCode.BAD_REQUEST);
    cancel(ahead);
    assertThat(rest.status(job, 30_000).state()).isEqualTo(State.SUCCEEDED);
    int ran = live.admin(live.token).audit(null, 0).size();
    assertThat(
            rest.send(
                    "POST /v1/queries/scans?reader=" + reader,
                    scans.brief().request(),
                    "Idempotency-Key",
                    "one")
                .body())
        .isEqualTo(scans.brief().result());
    assertThat(live.admin(live.token).audit(null, 0)).hasSize(ran);
  }

  @Test
  void aRequestThatWaitsGetsTheResultOrTheStateAndTheResultIsStillKept() {
    List<String> ahead = occupy(1);
    String job = rest.queue(reader, scans.brief().request(), "");
    String result = "GET /v1/queries/" + job + "/result";
    assertProblem(rest.send(result), 409, ErrorCode.NOT_FINISHED);
    assertThat(rest.send(result + "?wait=1").statusCode()).isEqualTo(202);
    assertThat(rest.send(result + "?wait=1").body()).contains("QUEUED");
    cancel(ahead);
    assertThat(rest.send(result + "?wait=30000").body()).isEqualTo(scans.brief().result());
    assertThat(rest.status(job, 0).state()).isEqualTo(State.SUCCEEDED);
    assertThat(rest.send(result + "?wait=0").body()).isEqualTo(scans.brief().result());
    assertProblem(
        rest.send("GET /v1/queries/" + ahead.get(0) + "/result?wait=1"),
        ErrorCode.CANCELLED.httpStatus(),
        ErrorCode.CANCELLED);
  }

  @Test
  void aJobEndsAtItsDeadline() {
    List<String> ahead = occupy(3);
    String job = rest.queue(reader, scans.lengthy(), "&deadline=1");
    assertThat(rest.status(job, 30_000).state()).isEqualTo(State.FAILED);
    assertProblem(
        rest.send("GET /v1/queries/" + job + "/result"), 409, ErrorCode.DEADLINE_EXCEEDED);
    cancel(ahead);
    assertThat(
            rest.send("POST /v1/queries/scans?deadline=3601&reader=" + reader, scans.lengthy())
                .body())
        .contains("TACIT_DEADLINE_SECONDS");
  }

  @Test
  void aFullQueueSaysWhenToComeBackAndTheClientDoes() throws Exception {
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = patient(wire.uri())) {
      List<String> ahead = new ArrayList<>();
      List<HttpResponse<String>> refusals = new CopyOnWriteArrayList<>();
      wire.before =
          path -> {
            if (path.contains("/scans") && ahead.isEmpty()) {
              ahead.addAll(occupy(4));
              refusals.add(
                  rest.send("POST /v1/queries/scans?wait=0&reader=" + reader, scans.lengthy()));
            } else if (path.contains("/scans")) {
              cancel(ahead);
            }
          };
      assertThat(Answers.rows(client.query("SELECT COUNT(*) FROM e WHERE x > 1")))
          .hasToString("[[510]]");
      assertProblem(refusals.get(0), 429, ErrorCode.BUSY);
      assertThat(refusals.get(0).headers().firstValueAsLong("Retry-After").orElseThrow())
          .isPositive();
      assertThat(wire.drain())
          .filteredOn(exchange -> exchange.line().contains("/scans"))
          .extracting(WireRecorder.Exchange::status)
          .containsExactly(429, 200);
    }
  }

  @Test
  void aLoadResumesWhereverItsConnectionBreaksAndHappensOnce() throws IOException {
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = patient(wire.uri())) {
      client.loadPublic("p", live.file("x\n1\n"));
      client.loadEncrypted("q", live.file("x\n1\n"), Loads.NO_PLANES);
      Set<String> lost = new HashSet<>();
      wire.loseReply = lost::add;
      LoadOptions append = LoadOptions.DEFAULT.mode(LoadMode.APPEND);
      assertThat(client.loadPublic("p", live.file("x\n2\n"), append).applied()).isTrue();
      client.loadEncrypted("q", live.file("x\n2\n"), append);
      assertThat(lost)
          .anyMatch(path -> path.endsWith("/load"))
          .anyMatch(path -> path.endsWith("/commits"))
          .anyMatch(path -> path.contains("/blobs/"));
    }
    for (String table : List.of("p", "q")) {
      assertThat(Answers.rows(live.client.query("SELECT COUNT(*), SUM(x) FROM " + table)))
          .hasToString("[[2, 3]]");
    }
  }

  @Test
  void anUploadMakesOneLoadAndRefusesAnother() throws IOException {
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri())) {
      List<HttpResponse<String>> others = new CopyOnWriteArrayList<>();
      wire.before =
          path ->
              wire.drain().stream()
                  .filter(last -> last.line().endsWith("/load"))
                  .forEach(
                      last ->
                          others.add(
                              rest.send(
                                  last.line(), last.request().replace("\"first_", "\"second_"))));
      client.loadPublic("first_public", live.file("x\n1\n"));
      assertThat(others)
          .hasSize(1)
          .allSatisfy(other -> assertThat(other.body()).contains("Begin a new upload"));
    }
  }

  @Test
  void jobsResultsReadersAndUploadsOutlastARestartAndThenExpire() throws Exception {
    List<Path> files = live.tableFiles();
    String done = rest.queue(reader, scans.brief().request(), "");
    rest.status(done, 30_000);
    List<String> ahead = occupy(1);
    String waiting = rest.queue(reader, scans.brief().request(), "");
    String upload = "/v1/uploads/" + rest.json(Opened.class, "POST /v1/uploads", "").id();
    live.close();

    open(settings -> settings.with(Setting.RESULT_SECONDS, 3).with(Setting.IDLE_SECONDS, 3));
    assertThat(rest.send("GET /v1/queries/" + done + "/result").body())
        .isEqualTo(scans.brief().result());
    cancel(ahead);
    assertThat(rest.status(waiting, 30_000).state()).isEqualTo(State.SUCCEEDED);
    assertThat(rest.send("GET /v1/queries/" + waiting + "/result").body())
        .isEqualTo(scans.brief().result());
    assertThat(rest.send("GET /v1/readers/" + reader + "/tables/e").statusCode()).isEqualTo(200);
    assertThat(rest.send("PUT " + upload + "/blobs/" + "a".repeat(32) + "?crc32c=0").statusCode())
        .isEqualTo(204);

    String abandoned = "/v1/uploads/" + rest.json(Opened.class, "POST /v1/uploads", "").id();
    rest.send("PUT " + abandoned + "/blobs/" + "b".repeat(32) + "?crc32c=0");
    rest.send("DELETE " + upload);
    assertThat(live.tableFiles()).hasSize(files.size() + 1);
    eventually("the orphan is collected", () -> live.tableFiles().equals(files));
    eventually(
        "the result expires", () -> rest.send("GET /v1/queries/" + waiting).statusCode() == 404);
    live.close();
    open(UnaryOperator.identity());
    reader = rest.reader("e");
  }

  @Test
  void aShutdownLetsARunningJobFinish() throws Exception {
    live.close();
    open(settings -> settings.with(Setting.DRAIN_SECONDS, 60));
    String job = rest.queue(reader, scans.brief().request(), "");
    live.close();
    try (Connection catalog =
            DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("service/catalog.db"));
        ResultSet row =
            catalog
                .createStatement()
                .executeQuery("SELECT state FROM jobs WHERE id = '" + job + "'")) {
      assertThat(row.next() ? row.getString(1) : "absent").isEqualTo("SUCCEEDED");
    } finally {
      open(UnaryOperator.identity());
    }
  }
}
