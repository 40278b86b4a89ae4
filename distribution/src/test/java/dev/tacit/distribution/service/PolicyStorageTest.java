package dev.tacit.distribution.service;

import static dev.tacit.protocol.table.LoadMode.APPEND;
import static dev.tacit.protocol.table.LoadMode.CREATE;
import static dev.tacit.protocol.table.LoadMode.REPLACE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.distribution.harness.WireRecorder.Exchange;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a public table gets and keeps its policy. */
class PolicyStorageTest {
  private static final String CSV = "Name,\"pay, net & tax\",team\nAda,7,1\nBo,5,2\n";
  private static final String PAY = "pay, net & tax";
  private static final String JSON = "application/json";
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  @TempDir static Path directory;
  private static LiveService live;

  @BeforeAll
  static void start() throws IOException {
    live = new LiveService(directory);
  }

  @AfterAll
  static void stop() {
    live.close();
  }

  private static Policy aggregates(String... unpublished) {
    return new Policy(true, List.of(unpublished));
  }

  private static Policy rows(String... unpublished) {
    return new Policy(false, List.of(unpublished));
  }

  private static Policy load(String table, String csv, LoadMode mode, Policy policy)
      throws IOException {
    live.client.loadPublic(table, live.file(csv), LoadOptions.DEFAULT.mode(mode).policy(policy));
    return live.client.policy(table);
  }

  private static TableInfo info(String table) {
    return live.client.tables().stream()
        .filter(t -> t.name().equals(table))
        .findFirst()
        .orElseThrow();
  }

  private static String send(String line, String type, String body) throws Exception {
    String[] parts = line.split(" ", 2);
    HttpRequest request =
        HttpRequest.newBuilder(live.service.uri().resolve(parts[1]))
            .header("Authorization", "Bearer " + live.token)
            .header("Content-Type", type)
            .method(parts[0], HttpRequest.BodyPublishers.ofString(body, ISO_8859_1))
            .build();
    return HTTP.send(request, HttpResponse.BodyHandlers.ofString(ISO_8859_1)).body();
  }

  private static void assertRefused(ThrowingCallable call, ErrorCode code, String remedy) {
    assertThatExceptionOfType(TacitException.class)
        .isThrownBy(call)
        .withMessageContaining(remedy)
        .extracting(TacitException::code)
        .isEqualTo(code);
  }

  @Test
  void aLoadOnlyAddsToThePolicy() throws IOException {
    assertThat(load("a", CSV, CREATE, rows("PAY, NET & TAX"))).isEqualTo(rows(PAY));
    assertThat(load("a", CSV, APPEND, Policy.OPEN)).isEqualTo(rows(PAY));
    assertThat(load("a", CSV, APPEND, aggregates("name", "NAME")))
        .isEqualTo(aggregates("Name", PAY));
    assertThat(load("a", CSV, REPLACE, Policy.OPEN)).isEqualTo(aggregates("Name", PAY));
    assertThat(load("a", "id,NAME,x\n1,Ada,2\n", REPLACE, rows("id")))
        .isEqualTo(aggregates("id", "NAME"));
    live.client.drop("a");
    assertThat(load("a", CSV, REPLACE, Policy.OPEN)).isEqualTo(Policy.OPEN);
  }

  @Test
  void aRepeatedBatchAddsItsPolicyButNoRows() throws IOException {
    LoadOptions batch = LoadOptions.DEFAULT.batchId("one");
    live.client.loadPublic("b", live.file(CSV), batch.policy(rows("team")));
    assertThat(live.client.loadPublic("b", live.file(CSV), batch.policy(aggregates())).applied())
        .isFalse();
    TableInfo restricted = info("b");
    assertThat(restricted.policy()).isEqualTo(aggregates("team"));
    live.client.loadPublic("b", live.file(CSV), batch);
    assertThat(info("b")).isEqualTo(restricted);
    live.client.setPolicy("b", Policy.OPEN);
    assertThat(info("b").rows()).isEqualTo(2);
  }

  @Test
  void aChangeMakesPlansStaleAndKeepsTheFiles() throws Exception {
    load("c", CSV, CREATE, Policy.OPEN);
    load("c", CSV, APPEND, Policy.OPEN);
    List<Path> files = live.tableFiles();
    String sql = "SELECT COUNT(*) FROM c WHERE team > 1";
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient analyst = live.connect(wire.uri())) {
      analyst.query(sql);
      List<Exchange> exchanges = wire.drain();
      Exchange round = exchanges.get(exchanges.size() - 1);
      assertThat(live.client.setPolicy("C", aggregates("name"))).isEqualTo(aggregates("Name"));
      assertThat(send(round.line(), "application/octet-stream", round.request()))
          .contains("STALE_PLAN");
      assertThat(analyst.query(sql).stats().privacy().spent()).hasSize(1);
    }
    assertThat(live.tableFiles()).isEqualTo(files);
    TableInfo restricted = info("c");
    live.client.setPolicy("c", aggregates("NAME"));
    assertThat(info("c")).as("the same policy again").isEqualTo(restricted);
    assertThat(live.client.setPolicy("c", Policy.OPEN)).isEqualTo(Policy.OPEN);
  }

  @Test
  void anEditKeepsARestrictionThatWasAddedMeanwhile() throws IOException {
    load("d", CSV, CREATE, Policy.OPEN);
    AtomicBoolean first = new AtomicBoolean(true);
    Policy edited =
        live.client.changePolicy(
            "d",
            table -> {
              if (first.getAndSet(false)) {
                live.client.setPolicy("d", rows("Name"));
              }
              return table.policy().and(aggregates());
            });
    assertThat(edited).isEqualTo(aggregates("Name"));
  }

  @Test
  void aMistakeChangesNothing() throws Exception {
    Exchange upload;
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient provider = live.connect(wire.uri())) {
      provider.loadPublic("e", live.file(CSV), LoadOptions.DEFAULT.policy(aggregates("Name")));
      upload =
          wire.drain().stream().filter(e -> e.line().startsWith("PUT")).findFirst().orElseThrow();
    }
    List<TableInfo> tables = live.client.tables();
    List<Path> files = live.tableFiles();
    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> live.client.setPolicy("e", rows("team", "nmae")),
            () -> load("e", CSV, REPLACE, rows("nmae")),
            () -> TacitClient.inspect(live.file(CSV), LoadOptions.DEFAULT.policy(rows("nmae"))))) {
      assertRefused(call, ErrorCode.UNKNOWN_COLUMN, "Use one of \"Name\"");
    }
    assertRefused(
        () -> live.client.setPolicy("none", rows()), ErrorCode.UNKNOWN_TABLE, "load a file");
    for (String target : List.of("e?mode=APPEND", "e?mode=REPLACE", "e2?mode=CREATE")) {
      assertThat(
              send(
                  "PUT /v1/tables/" + target + "&unpublished=nmae",
                  "application/vnd.apache.parquet",
                  upload.request()))
          .contains("UNKNOWN_COLUMN");
    }
    // A misspelt or missing member must not read as no restriction.
    for (String body :
        List.of(
            "{\"aggregatesOnly\":true}",
            "{\"unpublished\":[\"Name\"]}",
            "{\"aggregatesOnly\":true,\"unpublished\":[null]}")) {
      assertThat(send("PUT /v1/tables/e/policy", JSON, body)).as(body).contains("BAD_REQUEST");
    }
    assertThat(live.client.tables()).isEqualTo(tables);
    assertThat(live.tableFiles()).isEqualTo(files);
  }

  @Test
  void anEncryptedTableTakesNoPolicy() throws Exception {
    Path file = live.file("x\n1\n");
    LoadOptions options = Loads.NO_PLANES;
    assertRefused(
        () -> live.client.loadEncrypted("f", file, options.policy(aggregates())),
        ErrorCode.BAD_REQUEST,
        "--public");
    live.client.loadEncrypted("f", file, options);
    TableInfo before = info("f");
    assertRefused(
        () -> live.client.setPolicy("f", aggregates()), ErrorCode.BAD_REQUEST, "--public");
    assertThat(
            send("PUT /v1/tables/f/policy", JSON, "{\"aggregatesOnly\":true,\"unpublished\":[]}"))
        .contains("A policy is for public tables");
    assertThat(info("f")).isEqualTo(before);
  }

  @Test
  void aPolicySurvivesARestart() throws IOException {
    load("g", CSV, CREATE, rows(PAY));
    live.client.changePolicy("g", table -> table.policy().and(aggregates()));
    live.close();
    live = new LiveService(directory);
    assertThat(live.client.policy("g")).isEqualTo(aggregates(PAY));
  }

  @Test
  void aTableDescribedWithoutAPolicyIsOpen() {
    byte[] json = "{\"name\":\"t\",\"version\":1,\"rows\":0,\"columns\":[]}".getBytes(UTF_8);
    assertThat(Json.read(json, TableInfo.class, ErrorCode.BAD_REPLY).policy())
        .isEqualTo(Policy.OPEN);
  }
}
