package dev.tacit.distribution.service;

import static dev.tacit.distribution.harness.Rest.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.cli.Terminal;
import dev.tacit.distribution.Main;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.distribution.harness.Scans;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.admin.Token;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitAdmin;
import dev.tacit.sdk.TacitClient;
import dev.tacit.service.config.Setting;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tenants, roles, tokens and grants, and the audit log of it all. */
class AccessTest {
  private static final String OPERATOR = "OPERATOR";

  /** The least role for each route, by its id in the API's description. */
  private static final Map<String, String> NEEDS =
      Map.of(
          "ANALYST",
          "listTables describeTable describeLink planTemplate listKeys uploadKey deleteKeys"
              + " submitQuery submitScan submitFetch queryStatus queryResult cancelQuery openReader"
              + " readManifest readDictionary readPages readChunk readSealed readLog closeReader",
          "WRITER",
          "loadTable exportTable dropTable refreshLink beginUpload uploadBlob stageVersion"
              + " loadUpload endUpload commit awaitTurn endTurn draw",
          "ADMIN",
          "setPolicy linkTable listTokens createToken revokeToken listGrants grantTable revokeGrant"
              + " declineGrant acceptGrant readAudit",
          OPERATOR,
          "listTenants createTenant removeTenant");

  /**
   * The routes that name nothing of another tenant, or say nothing either way, and what they
   * answer.
   */
  private static final Map<String, String> OWN_ALONE =
      Map.of(
          "listTables",
          "\\{\"tables\":\\[],\"catalog\":\"\\w+\",\"logs\":\\{},\"capacity\":\\{[^{}]*}}",
          "listKeys",
          "\\{\"keys\":\\[]}",
          "listGrants",
          "\\{\"grants\":\\[],\"received\":\\[]}",
          "beginUpload",
          ".*",
          "deleteKeys",
          "",
          "closeReader",
          "",
          "endUpload",
          "",
          "endTurn",
          "");

  private static final String SALES =
      "city,amount,buyer\nOslo,12,Ann\nLima,7,Bo\nOslo,3,Cy\nLima,1,Di\n";
  private static final String METRICS_TOKEN = "a token for metrics only".replace(' ', '!');

  @TempDir static Path directory;
  private static LiveService live;
  private static final Map<String, String> ACME = new HashMap<>();
  private static String rival;

  private record Route(String id, String line) {}

  @BeforeAll
  static void start() throws IOException {
    live =
        new LiveService(
            directory,
            settings ->
                settings.with(Setting.METRICS_TOKEN, METRICS_TOKEN).with(Setting.FILE_MB, 50));
    Arrays.stream(AccessRole.values())
        .forEach(role -> ACME.put(role.name(), live.token("acme", role)));
    rival = live.token("rival", AccessRole.ADMIN);
    try (TacitClient writer = live.connect(ACME.get("WRITER"))) {
      writer.loadPublic("sales", live.file(SALES));
    }
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  /** Every route that the service describes, with each path variable filled in. */
  private static List<Route> routes(UnaryOperator<String> value) {
    List<Route> routes = new ArrayList<>();
    live.rest(null)
        .json(JsonNode.class, "GET /v1/openapi", "")
        .get("paths")
        .properties()
        .forEach(
            path ->
                path.getValue()
                    .properties()
                    .forEach(
                        operation ->
                            routes.add(
                                new Route(
                                    operation.getValue().get("operationId").asString(),
                                    operation.getKey().toUpperCase(Locale.ROOT)
                                        + " "
                                        + Pattern.compile("(\\w+/)?\\{(\\w+)}")
                                            .matcher(path.getKey())
                                            .replaceAll(
                                                part ->
                                                    Objects.toString(part.group(1), "")
                                                        + value.apply(
                                                            Objects.toString(
                                                                part.group(1), part.group(2))))))));
    return routes;
  }

  @Test
  void everyRouteRefusesNoTokenAndEveryLesserRole() {
    List<String> ranks = List.of("ANALYST", "WRITER", "ADMIN", OPERATOR);
    List<Route> routes = routes(name -> "0");
    assertThat(routes)
        .extracting(Route::id)
        .containsExactlyInAnyOrder(String.join(" ", NEEDS.values()).split(" "));
    for (Route route : routes) {
      for (String token :
          Arrays.asList(null, "wrong", "tacit_" + "0".repeat(64), live.token + "x")) {
        assertProblem(live.rest(token).send(route.line), 401, ErrorCode.UNAUTHENTICATED);
      }
      assertProblem(live.rest(METRICS_TOKEN).send(route.line), 403, ErrorCode.FORBIDDEN);
      boolean enough = false;
      for (String rank : ranks) {
        enough |= List.of(NEEDS.get(rank).split(" ")).contains(route.id);
        HttpResponse<String> response =
            live.rest(ACME.getOrDefault(rank, live.token)).send(route.line);
        assertThat(response.statusCode() == 403).as(route + " as " + rank).isEqualTo(!enough);
        assertThat(response.statusCode())
            .as(route + " as " + rank)
            .isNotEqualTo(401)
            .isLessThan(500);
      }
    }
    assertProblem(live.rest(null).send("GET /actuator/prometheus"), 401, ErrorCode.UNAUTHENTICATED);
    assertProblem(live.rest(rival).send("GET /actuator/prometheus"), 403, ErrorCode.FORBIDDEN);
    assertThat(live.rest(METRICS_TOKEN).send("GET /actuator/prometheus").body())
        .contains(
            "tacit_jobs_waiting",
            "tacit_cache_bytes",
            "process_resident_memory_bytes",
            "http_server_requests")
        .doesNotContain("acme");
    for (String probe : List.of("", "/liveness", "/readiness")) {
      assertThat(live.rest(null).send("GET /actuator/health" + probe).body()).contains("\"UP\"");
    }
  }

  /** Aims every route at the default tenant's real resources, with another tenant's admin token. */
  @Test
  void noRouteShowsOrChangesWhatAnotherTenantHas() throws Exception {
    Rest owner = live.rest(live.token);
    Scans scans = Scans.of(live);
    live.load("p", "x\n1\n");
    live.admin(live.token).grant("p", "acme", new Grant.Terms(true, null));
    WireRecorder.Exchange round = recordRound("SELECT COUNT(*) FROM p WHERE x > 0");
    String reader = owner.reader("e");
    String job = owner.queue(reader, scans.lengthy(), "");
    String upload = owner.json(Opened.class, "POST /v1/uploads", "").id();
    Token token =
        live.admin(live.token).createToken(null, new TokenRequest("spare", AccessRole.ANALYST, 1));
    TableInfo table = owner.json(TableInfo.class, "GET /v1/tables/e", "");
    Map<String, String> names =
        Map.of(
            "tables/",
            "e",
            "readers/",
            reader,
            "queries/",
            job,
            "uploads/",
            upload,
            "tokens/",
            token.id(),
            "tenants/",
            "default",
            "keys/",
            table.encryption().ring(),
            "keyId",
            table.encryption().keyId(),
            "grants/",
            "p",
            "tenant",
            "acme");
    String pinned = "\"tables\":{\"e\":" + table.version() + "}";
    Map<String, String> bodies = bodies(scans, round, pinned, reader);
    List<String> reads =
        List.of(
            "GET /v1/tables",
            "GET /v1/admin/grants",
            "GET /v1/admin/tokens",
            "GET /v1/admin/audit",
            "GET /v1/readers/" + reader + "/tables/e",
            "GET /v1/keys/" + names.get("keys/") + "/" + names.get("keyId"));
    List<String> before = reads.stream().map(line -> owner.send(line).body()).toList();

    for (Route route :
        routes(name -> names.getOrDefault(name, name.equals("blobs/") ? "a".repeat(32) : "0"))) {
      String line =
          route.id.equals("submitQuery")
              ? round.line()
              : route.line + "?tenant=default&crc32c=0&first=0&count=1&reader=" + reader;
      HttpResponse<String> response =
          live.rest(rival).send(line, bodies.getOrDefault(route.id, ""));
      if (OWN_ALONE.containsKey(route.id)) {
        assertThat(response.body()).as(route.id).matches(OWN_ALONE.get(route.id));
      } else {
        assertThat(response.statusCode())
            .as(route + response.body())
            .isBetween(400, 409)
            .isNotEqualTo(401);
      }
    }

    assertThat(reads.stream().map(line -> owner.send(line).body()))
        .containsExactlyElementsOf(before);
    assertThat(owner.status(job, 0).state()).isNotEqualTo(QueryStatus.State.CANCELLED);
    assertThat(
            owner
                .send("PUT /v1/uploads/" + upload + "/blobs/" + "a".repeat(32) + "?crc32c=0")
                .statusCode())
        .isEqualTo(204);
    // Within a tenant, a query and the keys behind it are their sender's.
    assertProblem(
        live.rest(token.secret()).send("DELETE /v1/queries/" + job), 404, ErrorCode.NOT_FOUND);
    assertThat(live.rest(token.secret()).send(reads.get(5)).body()).isEqualTo("{\"keys\":[]}");
    owner.send("DELETE /v1/queries/" + job);
  }

  @Test
  void aGrantGivesItsTermsAndNoMoreUntilItEnds() throws IOException {
    TacitAdmin admin = live.admin(ACME.get("ADMIN"));
    String byCity =
        "SELECT city, SUM(amount) FROM acme.shop WHERE amount > 2 GROUP BY city ORDER BY city";
    String rows = "SELECT buyer FROM acme.shop WHERE amount > 10";
    try (TacitClient writer = live.connect(ACME.get("WRITER"));
        TacitClient guest = live.connect(live.token("guest", AccessRole.ADMIN))) {
      writer.loadPublic("shop", live.file(SALES));
      assertThat(guest.tables()).isEmpty();
      assertThatThrownBy(
              () -> admin.grant("shop", "guest", new Grant.Terms(false, List.of("citty"))))
          .hasMessageContaining("citty");

      admin.grant("shop", "guest", new Grant.Terms(true, null));
      assertThat(Answers.rows(guest.query(rows))).hasToString("[[Ann]]");
      assertRefused(ErrorCode.FORBIDDEN, () -> guest.drop("acme.shop"));
      assertRefused(ErrorCode.FORBIDDEN, () -> guest.setPolicy("acme.shop", Policy.OPEN));
      assertRefused(
          ErrorCode.UNKNOWN_TABLE,
          () ->
              live.admin(live.token("guest", AccessRole.ADMIN))
                  .grant("acme.shop", "rival", new Grant.Terms(true, null)));

      // The guest still holds the plan that the wider terms allowed.
      admin.grant(
          "shop",
          "guest",
          new Grant.Terms(false, List.of("city"), new RowProtection.Exact(1), null));
      assertRefused(ErrorCode.FORBIDDEN, () -> guest.query(rows));
      assertRefused(ErrorCode.FORBIDDEN, () -> guest.query("SELECT MAX(buyer) FROM acme.shop"));
      assertThat(Answers.rows(guest.query(byCity))).hasToString("[[Lima, 7], [Oslo, 15]]");

      writer.loadPublic(
          "shop",
          live.file("city,amount,added\nOslo,5,x\nOslo,6,y\n"),
          LoadOptions.DEFAULT.mode(LoadMode.REPLACE));
      assertThat(Answers.rows(guest.query(byCity))).hasToString("[[Oslo, 11]]");
      assertThat(guest.policy("acme.shop").unpublished()).containsExactly("amount", "added");

      admin.revokeGrant("shop", "guest");
      assertRefused(ErrorCode.UNKNOWN_TABLE, () -> guest.query(byCity));
      admin.grant("shop", "guest", new Grant.Terms(true, null));
      writer.drop("shop");
      writer.loadPublic("shop", live.file(SALES));
      assertThat(guest.tables()).isEmpty();
    }
  }

  @Test
  void theCommandLineManagesItAllAndTheLogSaysWhoRanWhat() throws IOException {
    run(live.token, 0, "admin", "tenant", "initech");
    String boss =
        run(live.token, 0, "admin", "token", "boss", "--role", "admin", "--tenant", "initech")
            .strip();
    String reader =
        run(boss, 0, "admin", "token", "dana", "--role", "analyst", "--days", "7").strip();
    assertThat(
            run(
                ACME.get("ADMIN"),
                0,
                "admin",
                "grant",
                "sales",
                "initech",
                "--aggregates-only",
                "--exact",
                "--min-group",
                "2",
                "--publish",
                "city"))
        .contains("aggregates only", "publishes city");
    run(ACME.get("ADMIN"), 2, "admin", "grant", "sales", "initech");
    assertThat(
            run(
                reader,
                0,
                "sql",
                "--format",
                "csv",
                "SELECT SUM(amount) FROM acme.sales WHERE city = 'Oslo'"))
        .endsWith("15\n");
    assertThat(run(boss, 0, "admin", "audit"))
        .contains("operator\tcreate-token", "token:dana\tquery\tacme.sales\tSELECT", "$1")
        .doesNotContain("Oslo");
    assertThat(run(ACME.get("ADMIN"), 0, "admin", "audit"))
        .contains(
            "grant\tsales to initech",
            "initech/token:dana\tplan\tsales\tSELECT",
            "initech/token:dana\tquery\tsales\tSELECT")
        .doesNotContain("Oslo");

    String listed = run(boss, 0, "admin", "token");
    assertThat(listed).contains("dana\tanalyst").doesNotContain("tacit_");
    try (Stream<Path> files = Files.list(live.settings.dataDirectory())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(
                Files.readString(file, StandardCharsets.ISO_8859_1).contains(reader.substring(6)))
            .as(file.toString())
            .isFalse();
      }
    }
    run(
        boss,
        0,
        "admin",
        "revoke",
        "--token",
        listed
            .lines()
            .filter(line -> line.contains("dana"))
            .findFirst()
            .orElseThrow()
            .substring(0, 16));
    assertProblem(live.rest(reader).send("GET /v1/tables"), 401, ErrorCode.UNAUTHENTICATED);
    run(ACME.get("ADMIN"), 0, "admin", "revoke", "sales", "initech");

    run(live.token, 1, "admin", "tenant", "acme", "--remove");
    run(live.token, 0, "admin", "tenant", "initech", "--remove");
    assertProblem(live.rest(boss).send("GET /v1/tables"), 401, ErrorCode.UNAUTHENTICATED);
    run(live.token, 1, "admin", "tenant", "initech");
    assertThat(run(live.token, 0, "admin", "audit", "--tenant", "initech")).contains("token:dana");
    run(live.token, 1, "admin", "token", "late", "--role", "admin", "--tenant", "initech");
  }

  @Test
  void aMissingOrMisspeltMemberLoosensNothing() {
    Rest admin = live.rest(ACME.get("ADMIN"));
    for (String terms :
        List.of(
            "{\"rows\":false}", "{\"published\":[]}", "{\"rows\":false,\"publish\":[\"city\"]}")) {
      assertProblem(
          admin.send("PUT /v1/admin/grants/sales/rival", terms), 400, ErrorCode.BAD_REQUEST);
    }
    assertProblem(
        admin.send("POST /v1/admin/tokens", "{\"name\":\"x\",\"role\":\"ANALYST\",\"day\":1}"),
        400,
        ErrorCode.BAD_REQUEST);
  }

  @Test
  void aBodyPastItsLimitIsRefusedByName() {
    HttpResponse<String> response =
        live.rest(rival).send("PUT /v1/tables/big", "x".repeat(50_000_001));
    assertProblem(response, 413, ErrorCode.TOO_LARGE);
    assertThat(response.body()).contains("TACIT_FILE_MB");
    for (String name : List.of("a.b", "a%22b", "a%27b", "a%3Bb", "%2E%2E")) {
      assertThat(live.rest(rival).send("PUT /v1/tables/" + name).statusCode())
          .as(name)
          .isEqualTo(400);
    }
  }

  private static WireRecorder.Exchange recordRound(String sql) throws IOException {
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri())) {
      client.query(sql);
      return wire.drain().stream()
          .filter(exchange -> exchange.line().contains("/queries"))
          .findFirst()
          .orElseThrow();
    }
  }

  private static Map<String, String> bodies(
      Scans scans, WireRecorder.Exchange round, String pinned, String reader) throws IOException {
    return Map.of(
        "submitFetch",
        recordRound("SELECT x FROM e WHERE x = 1").request(),
        "submitScan",
        scans.brief().request(),
        "submitQuery",
        round.request(),
        "openReader",
        "{" + pinned + ",\"holders\":[\"" + reader + "\"]}",
        "commit",
        "{\"id\":\"%s\",\"tables\":[{\"name\":\"e\",\"version\":%s,\"log\":{\"records\":0,\"last\":\"\"},\"drop\":true,\"peers\":{}}]}"
            .formatted("b".repeat(32), pinned.replaceAll("\\D", "")),
        "planTemplate",
        "{\"version\":1,\"template\":\"SELECT COUNT(*) FROM e\"," + pinned + "}",
        "setPolicy",
        "{\"aggregatesOnly\":true,\"unpublished\":[]}",
        "grantTable",
        "{\"rows\":false,\"published\":[]}",
        "createToken",
        "{\"name\":\"x\",\"role\":\"ADMIN\"}");
  }

  private static void assertRefused(ErrorCode code, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            TacitException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  private static String run(String token, int status, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    assertThat(
            Main.run(
                new Terminal(
                    Reader.nullReader(),
                    new PrintWriter(out),
                    new PrintWriter(err, true),
                    live.variables(live.service.uri(), token),
                    false),
                arguments))
        .as(err.toString())
        .isEqualTo(status);
    return out.toString();
  }
}
