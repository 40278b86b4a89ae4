package dev.tacit.distribution.privacy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.CommandRun;
import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.PreparedCube;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import dev.tacit.testkit.Answers;
import dev.tacit.testkit.Eventually;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Prepared cubes of each layout under real encryption: exact, alike on the wire, and through the
 * command line.
 */
class CubesWireTest {
  private static final Pattern RANDOM = Pattern.compile("[0-9a-f]{32}");

  @TempDir static Path directory;

  @AutoClose private static LiveService live;
  @AutoClose private static WireRecorder wire;
  @AutoClose private static PlainDatabase reference;

  @BeforeAll
  static void start() throws IOException, SQLException {
    live = LiveService.withoutReads(directory);
    wire = new WireRecorder(live.service.uri());
    reference = Answers.reference();
    // Over one chunk of cells, so that a sparse cube adds chunks.
    load(
        "items",
        "SELECT i AS id, i % 7 AS shop, NULLIF(i * 37 % 101, 5) AS price, i * i % 1009 AS buyer, i"
            + " * 7919 % 20011 AS serial, DATE '2020-01-01' + (i * 13 % 700)::INT AS sold, (i * 31"
            + " % 9973 - 4000) * 1000.25 AS amount FROM range(17000) r(i)");
    load("shops", "SELECT i AS id, ['Oslo', 'Lima', 'Pune'][i % 3 + 1] AS city FROM range(7) r(i)");
  }

  private static void load(String table, String query) throws SQLException {
    live.client.loadEncrypted(
        table, Answers.table(reference, directory, table, query), Loads.NO_PLANES);
  }

  @AfterEach
  void dropCubes() {
    live.client.cubes().list().forEach(cube -> live.client.cubes().drop(cube.id()));
  }

  /** Only the first client that needs a key uploads it, and versions count up. */
  private static List<String> shapes() {
    return wire.drain().stream()
        .filter(exchange -> !exchange.line().contains("/v1/keys"))
        .map(
            exchange ->
                RANDOM
                        .matcher(exchange.line().replaceFirst("crc\\w*=\\w+|checksum=\\w+", ""))
                        .replaceAll("_")
                    + (exchange.line().matches("PUT .*|.*/(scans|pages|sealed).*")
                        ? " " + exchange.request().length() + " " + exchange.response().length()
                        : "")
                    + circuit(exchange))
        .toList();
  }

  private static String circuit(WireRecorder.Exchange exchange) {
    return exchange.line().contains("/scans")
        ? new String(
            Bundle.read(exchange.request().getBytes(StandardCharsets.ISO_8859_1)).get(0), UTF_8)
        : "";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "dense  | SELECT city, COUNT(price), SUM(amount), MAX(shop) FROM items JOIN shops ON shop ="
            + " shops.id WHERE price < # GROUP BY 1 ORDER BY 1",
        "sliced | SELECT sold, SUM(amount) FROM items WHERE buyer = # AND serial > 3 * # GROUP BY 1"
            + " ORDER BY 1",
        "sparse | SELECT buyer, SUM(amount) FROM items JOIN shops ON shop = shops.id WHERE serial >"
            + " 9 * # AND sold < DATE '2020-01-01' + 5 * # GROUP BY 1 ORDER BY 1"
      })
  void twinsAreExactAndLookAlikeWhenPreparedAndWhenRun(String layout, String form)
      throws SQLException {
    Set<List<String>> prepared = new HashSet<>();
    Set<List<String>> run = new HashSet<>();
    List<String> twins = List.of(form.replace("#", "64"), form.replace("#", "98765"));
    for (int twin = 0; twin < 2; twin++) {
      dropCubes();
      wire.drain();
      try (TacitClient client = live.connect(wire.uri())) {
        client.prepare(twins.get(twin));
      }
      assertThat(wire.seen())
          .noneMatch(
              exchange -> exchange.line().contains("98765") || exchange.request().contains("Oslo"));
      prepared.add(shapes());
      assertThat(live.client.cubes().list()).extracting(PreparedCube::layout).containsOnly(layout);
      try (TacitClient client = live.connect(wire.uri())) {
        QueryResult answer = client.query(twins.get(1 - twin));
        assertThat(Answers.check(reference, twins.get(1 - twin), answer).size() + 1 - twin)
            .isPositive();
        assertThat(answer.stats().paths()).containsOnly("cube");
      }
      run.add(shapes());
    }
    assertThat(prepared).hasSize(1);
    assertThat(run).hasSize(1);
  }

  private static CommandRun tacit(int status, String... args) {
    return CommandRun.of(live.variables(live.service.uri(), live.token), status, args);
  }

  @Test
  void theCommandLinePreparesListsAndDrops() {
    String sql = "SELECT COUNT(*) FROM shops WHERE city <> 'Oslo'";
    assertThat(tacit(1, "sql", sql).err()).contains("`tacit prepare --max-read 0`");
    CommandRun prepared = tacit(0, "prepare", sql + "; SELECT city FROM shops WHERE id = 1");
    String id = live.client.cubes().list().get(0).id();
    assertThat(prepared.err())
        .containsSubsequence("Reading", "Cube " + id + " (dense), to upload: ");
    assertThat(prepared.out())
        .containsSubsequence(
            "Query 1: Prepared 1 step", "path: cube (" + id, "Query 2", "path: lookup");
    assertThat(tacit(0, "sql", "--format", "json", sql.replace("Oslo", "Pune")).out())
        .contains("[[5]]", "\"paths\":[\"cube\"]");
    assertThat(tacit(0, "explain", "--plan", sql).out())
        .contains("layout=[dense]", "Path: cube", "dense cube " + id, "Outline: ");
    assertThat(tacit(0, "prepare", "--list").out())
        .contains(id, "\"city\" <> $1")
        .doesNotContain("Oslo");
    assertThat(tacit(0, "tables").out()).doesNotContain(id);
    assertThat(
            tacit(
                    1,
                    "sql",
                    "SET tacit.gate = on; SELECT city FROM shops GROUP BY 1 HAVING COUNT(*) > 1")
                .err())
        .contains("prepare --gate");
    assertThat(tacit(1, "prepare", "--list", sql).err()).contains("only one of");
    tacit(0, "prepare", "--drop", id);
    assertThat(tacit(1, "prepare", "--drop", id).err()).contains("no cube of that id");
  }

  @Test
  void aCubeThatIsTooLargeOrDearerThanAReadIsRefusedWithItsEstimate() {
    String tooLarge =
        "SELECT buyer, COUNT(*) FROM items WHERE CAST(serial AS VARCHAR) LIKE '%1' AND CAST(sold AS"
            + " VARCHAR) LIKE '%2' AND price <> 1 GROUP BY 1";
    assertThat(tacit(1, "prepare", tooLarge).err())
        .containsPattern("It would take about [\\d.,]+ [GT]B, and the limit is 4.* GB");
    String dear =
        "SELECT buyer, SUM(amount), SUM(amount * price) FROM items WHERE CAST(serial AS VARCHAR)"
            + " LIKE '%1' GROUP BY 1";
    CommandRun refused = tacit(0, "prepare", "--max-read", "1", dear);
    assertThat(refused.err()).contains("more to query than a read");
    assertThat(refused.out()).contains("path: read");
    assertThat(live.client.cubes().list()).isEmpty();
  }

  @Test
  void aClientFindsACubeThatAnotherPreparedAndAReaderBuildsNone() {
    String sql = "SELECT COUNT(*) FROM shops WHERE city <> 'Oslo'";
    try (TacitClient reader =
        live.connect(live.token("default", AccessRole.ANALYST)).withMaxRead(1)) {
      assertThat(reader.cubes().prepare(ChangeListener.NONE, List.of(sql)).get(0).refusals())
          .singleElement()
          .asString()
          .contains("writer's");
      assertThat(reader.query(sql).stats().paths()).containsExactly("read");
      live.client.prepare(sql);
      assertThat(reader.query(sql).stats().paths()).containsExactly("cube");
    }
  }

  @Test
  void aDamagedBlobIsNamedAndADroppedTableLeavesNoCube() throws Exception {
    load("gone", "SELECT i AS x FROM range(9) r(i)");
    String sql = "SELECT SUM(x) FROM gone WHERE x > 1";
    live.client.prepare(sql);
    String id = live.client.cubes().list().get(0).id();
    List<String> blobs = live.manifest(TableInfo.CUBE_PREFIX + id).cube().blobs().limit(2).toList();
    for (String blob : blobs) {
      byte[] sound = Files.readAllBytes(live.blob(blob));
      byte[] damaged = sound.clone();
      damaged[damaged.length / 2] ^= 1;
      Files.write(live.blob(blob), damaged);
      try (TacitClient client = live.connect(live.token)) {
        assertThatThrownBy(() -> client.query(sql))
            .hasMessageContainingAll("Cube " + id, blob)
            .hasFieldOrPropertyWithValue("code", ErrorCode.DAMAGED_CHUNK);
      }
      Files.write(live.blob(blob), sound);
    }
    live.rest(live.token).send("DELETE /v1/tables/gone");
    assertThat(live.client.cubes().list()).isEmpty();
    Eventually.eventually(
        "its blobs are collected", () -> blobs.stream().map(live::blob).noneMatch(Files::exists));
  }

  @Test
  @EnabledIfSystemProperty(named = "tacit.slow", matches = "true")
  void aGateDecidesOnTheWordRing() throws SQLException {
    TacitClient gated = live.client.withGate(true);
    String form =
        "SELECT shop FROM items WHERE price < %d GROUP BY 1 HAVING COUNT(*) > %d ORDER BY 1";
    assertThat(gated.prepare(form.formatted(0, 0)).steps().get(0).rounds())
        .singleElement()
        .extracting(Explanation.Round::parameters)
        .isEqualTo(Ring.WORDS.name());
    assertThat(
            Answers.check(
                reference, form.formatted(50, 1178), gated.query(form.formatted(50, 1178))))
        .hasSizeBetween(1, 6);
  }
}
