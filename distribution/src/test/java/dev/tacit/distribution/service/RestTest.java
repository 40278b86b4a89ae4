package dev.tacit.distribution.service;

import static dev.tacit.distribution.harness.Rest.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.distribution.harness.WireRecorder.Exchange;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sdk.vault.Seal;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The REST API as a hand-made client meets it, bad input included. */
class RestTest {
  @TempDir static Path directory;
  private static LiveService live;
  private static Exchange key;
  private static Exchange query;

  @BeforeAll
  static void recordOneQuery() throws IOException {
    live = new LiveService(directory);
    live.load("t", "x\n1\n2\n3\n");
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri())) {
      client.query("SELECT COUNT(*) FROM t WHERE x > 1");
      List<Exchange> exchanges = wire.drain();
      key = exchanges.stream().filter(e -> e.line().startsWith("PUT")).findFirst().orElseThrow();
      query = exchanges.get(exchanges.size() - 1);
    }
  }

  @AfterEach
  void serviceGoesOn() {
    assertThat(live.client.query("SELECT COUNT(*) FROM t WHERE x > 1").rows().get(0).get(0))
        .isEqualTo(2L);
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  private static HttpResponse<String> send(String line, String body) {
    return live.rest(live.token).send(line, body);
  }

  private static String flip(String bytes, int index) {
    return bytes.substring(0, index)
        + (char) (bytes.charAt(index) ^ 1)
        + bytes.substring(index + 1);
  }

  @Test
  void theDescriptionIsOpen() {
    assertThat(live.rest(null).send("GET /v1/openapi").body())
        .contains(
            "\"/v1/tables/{name}\"",
            "\"/v1/tables/{name}/policy\"",
            "\"name\":\"unpublished\"",
            "\"/v1/keys/{ring}/{keyId}/{name}\"",
            "\"/v1/plans\"",
            "\"/v1/queries/{id}/result\"",
            "\"202\"",
            "\"bearer\"");
    assertThat(live.service.uri().getHost()).isEqualTo("127.0.0.1");
  }

  /**
   * Replays a recorded change to the encrypted table e, with each request passed through {@code
   * edit}.
   */
  private static HttpResponse<String> replay(List<Exchange> recorded, UnaryOperator<String> edit)
      throws Exception {
    String upload =
        "/v1/uploads/"
            + Json.read(
                    send("POST /v1/uploads", "").body().getBytes(UTF_8),
                    Opened.class,
                    ErrorCode.BAD_REPLY)
                .id();
    HttpResponse<String> response = null;
    String staged = "";
    for (Exchange exchange : recorded) {
      if (exchange.line().matches(".*/(blobs/.*|versions|commits)")
          && (response == null || response.statusCode() < 300)) {
        String id = upload.replace("/v1/uploads/", "");
        String body =
            exchange.line().endsWith("/commits")
                ? exchange
                    .request()
                    .replaceFirst("(?<=\"upload\":\")\\w+", id)
                    .replaceFirst("(?<=\"id\":\")\\w+", Seal.randomId())
                    .replaceFirst("(?<=\"staged\":)\\d+", staged)
                : exchange.request();
        response =
            send(exchange.line().replaceFirst("/v1/uploads/[^/]+", upload), edit.apply(body));
        staged = response.body().replaceFirst(".*?\"version\":(\\d+).*", "$1");
      }
    }
    send("DELETE " + upload, "");
    return response;
  }

  @Test
  void badUploadsAndScansAreRefused() throws Exception {
    List<Exchange> recorded;
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri())) {
      client.loadEncrypted("e", live.file("x\n1\n2\n"), Loads.roles("x", "x").depth(2));
      client.withMaxRead(0).query("SELECT COUNT(*) FROM e WHERE x > 1");
      recorded = wire.drain();
    }
    assertThat(replay(recorded, body -> body).statusCode()).isIn(400, 409);
    live.client.drop("e");
    int files = live.tableFiles().size();
    assertProblem(
        replay(recorded, body -> body.startsWith("{") ? body : flip(body, body.length() / 2)),
        400,
        ErrorCode.BAD_CIPHERTEXT);
    for (String member : List.of("\"base\":", "\"version\":")) {
      assertProblem(
          replay(recorded, body -> body.replace(member + "null", member + "5")),
          409,
          ErrorCode.STALE_PLAN);
    }
    for (String edit :
        List.of(
            "\"format\":2>\"format\":1",
            "\"format\":2>\"format\":3",
            "\"nullable\":false>\"nullable\":true",
            "\"rows\":2>\"rows\":20000",
            "\"depth\":2>\"depth\":3",
            "\"bits\":1>\"bits\":9",
            "n14-128>n14",
            "\"name\":\"e\">\"name\":\"../e\"",
            "\"chunks\":[[\">\"chunks\":[[\"../",
            "\"shape\">\"other\"")) {
      assertProblem(
          replay(recorded, body -> body.replace(edit.split(">", 2)[0], edit.split(">", 2)[1])),
          400,
          ErrorCode.BAD_REQUEST);
    }
    assertThat(live.tableFiles()).hasSize(files);
    assertThat(replay(recorded, body -> body).statusCode()).isEqualTo(204);
    long version = live.rest(live.token).json(TableInfo.class, "GET /v1/tables/e", "").version();

    checkBadReadsAndScans(recorded, version);
    assertThat(live.tableFiles()).hasSize(files);
  }

  private static void checkBadReadsAndScans(List<Exchange> recorded, long version)
      throws Exception {
    assertProblem(send("POST /v1/readers", "{\"tables\":{\"e\":0}}"), 409, ErrorCode.STALE_PLAN);
    assertProblem(
        send(
            "POST /v1/plans",
            "{\"version\":1,\"template\":\"SELECT COUNT(*) FROM e\",\"tables\":{\"e\":"
                + version
                + "}}"),
        400,
        ErrorCode.BAD_REQUEST);
    String reader =
        Json.read(
                send("POST /v1/readers", "{\"tables\":{\"e\":" + version + "}}")
                    .body()
                    .getBytes(UTF_8),
                Opened.class,
                ErrorCode.BAD_REPLY)
            .id();
    for (String path :
        List.of(
            "t",
            "e/columns/0/dictionary",
            "e/columns/2/chunks/0",
            "e/columns/0/chunks/1",
            "e/columns/-1/chunks/0")) {
      assertProblem(
          send("GET /v1/readers/" + reader + "/tables/" + path, ""), 404, ErrorCode.NOT_FOUND);
    }
    String line = "POST /v1/queries/scans?wait=30000&reader=" + reader;
    String scan =
        recorded.stream()
            .filter(exchange -> exchange.line().contains("/scans"))
            .findFirst()
            .orElseThrow()
            .request();
    assertThat(send(line, scan).statusCode()).isEqualTo(200);
    for (String edit :
        List.of(
            "\"index\":0>\"index\":9",
            "\"column\":1>\"column\":2",
            "PLANE>INPUT",
            "\"level\":2>\"level\":3",
            "Block\":1>Block\":0",
            "\"nodes\">\"nodez\"",
            "\"planes\">\"planez\"")) {
      assertProblem(
          send(line, scan.replace(edit.split(">", 2)[0], edit.split(">", 2)[1])),
          400,
          ErrorCode.BAD_REQUEST);
    }
    assertProblem(send(line, flip(scan, scan.length() - 9)), 400, ErrorCode.BAD_CIPHERTEXT);
    live.client.drop("e");
    assertThat(send(line, scan).statusCode()).isEqualTo(200);
    send("DELETE /v1/readers/" + reader, "");
    assertProblem(send(line, scan), 409, ErrorCode.STALE_PLAN);
  }

  @Test
  void badCiphertextsAreRefused() throws Exception {
    String good = query.request();
    assertThat(send(query.line(), good).statusCode()).isEqualTo(200);
    for (int length : new int[] {0, 3, 12, 16, 90, good.length() / 2, good.length() - 1}) {
      assertProblem(send(query.line(), good.substring(0, length)), 400, ErrorCode.BAD_CIPHERTEXT);
    }
    for (int index = 0; index < 110; index++) {
      assertProblem(send(query.line(), flip(good, index)), 400, ErrorCode.BAD_CIPHERTEXT);
    }
    assertProblem(send(query.line(), good + "x".repeat(5_000_000)), 413, ErrorCode.TOO_LARGE);
    assertProblem(
        send(query.line().replace("round=0", "round=1"), good), 400, ErrorCode.BAD_REQUEST);
    assertProblem(send(query.line().replace("plan=", "plan=x"), good), 409, ErrorCode.STALE_PLAN);
    assertProblem(
        send(query.line().replaceFirst("key=\\w+", "key=" + "0".repeat(32)), good),
        409,
        ErrorCode.MISSING_KEY);

    Ring ring = Ring.BUILT_IN.get(0);
    try (SecretKey other = SecretKey.generate(ring)) {
      String upload = "PUT /v1/keys/" + ring.name() + "/" + other.id() + "/public";
      assertThat(
              send(
                      upload,
                      new String(
                          other.evaluationKey(KeyPurpose.PUBLIC), StandardCharsets.ISO_8859_1))
                  .statusCode())
          .isEqualTo(204);
      HttpResponse<String> foreign =
          send(query.line().replaceFirst("key=\\w+", "key=" + other.id()), good);
      assertProblem(foreign, 400, ErrorCode.BAD_CIPHERTEXT);
      assertThat(foreign.body()).contains("belongs to key");
      assertProblem(
          send(upload, new String(other.exportSecret(), StandardCharsets.ISO_8859_1)),
          400,
          ErrorCode.BAD_KEY);
    }
  }

  @Test
  void badKeysAreRefused() throws Exception {
    String good = key.request();
    for (String damaged :
        List.of(
            "",
            good.substring(0, 50),
            good.substring(0, good.length() - 1),
            flip(good, 4),
            flip(good, 1000))) {
      assertProblem(send(key.line(), damaged), 400, ErrorCode.BAD_KEY);
    }
    assertProblem(send(key.line(), good + "x"), 413, ErrorCode.TOO_LARGE);
    for (String line :
        List.of(
            key.line().replace("n13", "n14"),
            key.line().replace("n13", "n5"),
            key.line().replace("public", "rotation-3"),
            key.line().replace("public", "relinearization"),
            key.line().replace("public", "secret"),
            key.line().replaceFirst("[0-9a-f]{32}", "f".repeat(32)),
            key.line().replaceFirst("[0-9a-f]{32}", "xyz"))) {
      assertProblem(send(line, good), 400, ErrorCode.BAD_KEY);
    }
  }

  @Test
  void badPlanRequestsAndTablesAreRefused() throws Exception {
    Map<String, Long> tables = Map.of("t", live.client.tables().get(0).version());
    for (String body :
        List.of(
            "",
            "null",
            "{",
            "[]",
            "{\"version\":1}",
            "{\"version\":2,\"template\":\"\",\"tables\":{}}")) {
      assertProblem(send("POST /v1/plans", body), 400, ErrorCode.BAD_REQUEST);
    }
    for (String template :
        List.of(
            "SELECT x FROM t",
            "SELECT COUNT(*) FROM read_csv('t')",
            "SELECT SUM($1) FROM t",
            "SELECT AVG(x) FROM t",
            "SELECT x, SUM(x) FROM t GROUP BY 1",
            "SELECT COUNT(*) FROM t HAVING COUNT(*) > 1",
            "SELECT COUNT(*) FROM t WHERE x = ?",
            "DROP TABLE t")) {
      assertThat(
              send(
                      "POST /v1/plans",
                      new String(
                          Json.write(new PlanRequest(1, template, tables, null, null)), UTF_8))
                  .statusCode())
          .as(template)
          .isEqualTo(400);
    }
    assertProblem(
        send(
            "POST /v1/plans",
            new String(
                Json.write(
                    new PlanRequest(1, "SELECT COUNT(*) FROM t", Map.of("t", -1L), null, null)),
                UTF_8)),
        409,
        ErrorCode.STALE_PLAN);
    assertProblem(send("PUT /v1/tables/junk", "x,y\n1,2\n"), 400, ErrorCode.BAD_FILE);
    assertProblem(send("PUT /v1/tables/1st", ""), 400, ErrorCode.BAD_REQUEST);
    assertProblem(send("PUT /v1/tables/junk?mode=SIDEWAYS", ""), 400, ErrorCode.BAD_REQUEST);
    assertProblem(send("GET /v1/tables/junk", ""), 404, ErrorCode.UNKNOWN_TABLE);
    assertProblem(send("GET /v1/admin/audit?=1", ""), 400, ErrorCode.BAD_REQUEST);
    assertProblem(send("GET /v1/nothing", ""), 404, ErrorCode.NOT_FOUND);
    assertProblem(send("GET /v1/queries/nothing/result", ""), 404, ErrorCode.NOT_FOUND);
  }

  @Test
  void aQueryThatIsNotQuickGetsALocation() throws Exception {
    // Even with no wait a run can win the race, so ask until one does not.
    HttpResponse<String> accepted = null;
    for (int i = 0; i < 50 && (accepted == null || accepted.statusCode() == 200); i++) {
      accepted = send(query.line().replaceFirst("wait=\\d+", "wait=0"), query.request());
    }
    assertThat(accepted.statusCode()).isEqualTo(202);
    String location = accepted.headers().firstValue("Location").orElseThrow();
    assertThat(send("GET " + location + "?wait=30000", "").body())
        .contains("SUCCEEDED", "\"progress\":1");
    assertThat(send("GET " + location + "/result", "").body()).hasSameSizeAs(query.result());
  }
}
