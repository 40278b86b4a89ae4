package dev.tacit.distribution.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Loads;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.AuditEntry;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.LoadOptions;
import dev.tacit.sdk.TacitClient;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Ids;
import dev.tacit.testkit.Answers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.FileSystemUtils;

/**
 * Opens what each version of the formats stored: a data directory and its keyring, under {@code
 * src/test/resources/stored}. Those are never changed. When a format changes, add one with {@code
 * -Dtacit.store=NAME}.
 */
class StoredFormatsTest {
  private static final Path STORED =
      Path.of(System.getProperty("tacit.root"), "distribution/src/test/resources/stored");
  private static final String LONG_TEXT = "a text that is too long for an index to keep in order";
  private static final String QUERY = "SELECT COUNT(*) FROM %s WHERE city = 'Oslo'";

  private static final String PREPARED = "SELECT COUNT(*) FROM paged WHERE word > 'w4'";

  @TempDir Path directory;

  /** The keys and tokens of a stored directory protect nothing. */
  private record Notes(String insecureToken, String job, String resultSha256) {}

  private static LiveService open(Path directory) throws IOException {
    return new LiveService(
        directory,
        settings ->
            settings
                .with(Setting.ADMIN_TOKEN, "insecure-admin-token")
                .with(Setting.AUDIT_DAYS, 100_000));
  }

  static Stream<String> versions() throws IOException {
    String added = System.getProperty("tacit.store");
    if (added != null) {
      store(Files.createDirectories(STORED).resolve(added));
    }
    return Arrays.stream(STORED.toFile().list()).sorted();
  }

  private static void store(Path target) throws IOException {
    try (LiveService live = open(Files.createDirectory(target));
        WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri())) {
      Path csv =
          live.file("city,amount,sold\nOslo,12.50,2024-03-01\nLima,7.25,2024-03-02\nOslo,3.00,\n");
      client.loadPublic(
          "sales",
          csv,
          LoadOptions.DEFAULT.policy(new Policy(false, List.of("amount"))).batchId("first"));
      client.loadEncrypted("sealed", csv, LoadOptions.DEFAULT.columns(List.of("city")).depth(2));
      Files.delete(csv);
      storeSealedColumns(live);
      String token = live.token("guest", AccessRole.ANALYST);
      live.admin(live.token)
          .grant(
              "sales",
              "guest",
              new Grant.Terms(false, List.of("city"), RowProtection.Exact.DEFAULT, null));
      client.query(QUERY.formatted("sales"));
      WireRecorder.Exchange round =
          wire.drain().stream()
              .filter(exchange -> exchange.line().contains("/queries"))
              .findFirst()
              .orElseThrow();
      Rest rest = live.rest(live.token);
      // A round that ends before it is stored is answered at once.
      String job =
          Stream.generate(
                  () ->
                      rest.send(round.line().replaceFirst("wait=\\d+", "wait=0"), round.request()))
              .limit(200)
              .filter(reply -> reply.statusCode() == 202)
              .map(
                  reply ->
                      Json.read(
                              reply.body().getBytes(UTF_8), QueryStatus.class, ErrorCode.BAD_REPLY)
                          .id())
              .findFirst()
              .orElseThrow();
      rest.status(job, 30_000);
      Files.write(
          target.resolve("notes.json"),
          Json.write(
              new Notes(
                  token, job, Ids.sha256(rest.send("GET /v1/queries/" + job + "/result").body()))));
    }
  }

  /** Keys, short and long texts, decimals, times, NULLs and a deleted row, with no planes. */
  private static void storeSealedColumns(LiveService live) throws IOException {
    Path csv =
        live.file(
            IntStream.range(0, 300)
                .mapToObj(
                    i ->
                        "%d,w%d,%s,%s,2024-03-01 10:00:%02d"
                            .formatted(
                                i,
                                i % 7,
                                i == 9 ? LONG_TEXT : "",
                                i % 2 == 0 ? "" : i + ".25",
                                i % 60))
                .collect(Collectors.joining("\n", "id,word,note,amount,seen\n", "\n")));
    live.client.loadEncrypted("paged", csv, Loads.NO_PLANES);
    live.client.execute("DELETE FROM paged WHERE id = 8");
    Files.delete(csv);
    live.client.execute(
        "CREATE TABLE logged (id SERIAL PRIMARY KEY ROLES (), word TEXT DEFAULT 'w' CHECK (word <>"
            + " '') ROLES (), above INT REFERENCES logged ROLES ())");
    live.client.execute("INSERT INTO logged (above) VALUES (NULL), (1), (1)");
    live.client.execute("DELETE FROM logged WHERE id = 2");
    live.client.execute("CREATE VIEW below AS SELECT id, word FROM logged WHERE above = 1");
    live.client.prepare(PREPARED);
    // Its evaluation keys would take megabytes of the repository.
    Encryption key = live.manifest("paged").shape().encryption();
    live.rest(live.token).send("DELETE /v1/keys/" + key.ring() + "/" + key.keyId());
  }

  private static void checkLogAndDeclarations(TacitClient client) {
    client.execute("INSERT INTO logged (above) VALUES (1)");
    assertThat(Answers.rows(client.query("SELECT * FROM below ORDER BY id")))
        .hasToString("[[3, w], [4, w]]");
    for (String row : List.of("1, 'a', 1", "9, '', 1", "9, 'a', 2")) {
      assertThatThrownBy(() -> client.execute("INSERT INTO logged VALUES (" + row + ")"))
          .hasFieldOrPropertyWithValue("code", ErrorCode.CONSTRAINT);
    }
  }

  private static void checkSealedColumns(TacitClient client) {
    for (String condition : List.of("id IN (8, 9)", "note = '" + LONG_TEXT + "'")) {
      assertThat(Answers.rows(client.query("SELECT * FROM paged WHERE " + condition)))
          .hasToString("[[9, w2, " + LONG_TEXT + ", 9.25, 2024-03-01T10:00:09]]");
    }
    assertThat(Answers.rows(client.query("SELECT word FROM paged ORDER BY word DESC LIMIT 1")))
        .hasToString("[[w6]]");
    assertThat(Answers.rows(client.withMaxRead(1).query("SELECT COUNT(*), SUM(amount) FROM paged")))
        .hasToString("[[299, 22537.50]]");
    assertThat(Answers.rows(client.query(PREPARED))).hasToString("[[85]]");
  }

  @ParameterizedTest
  @MethodSource("versions")
  void whatWasStoredOpensWhole(String version) throws Exception {
    FileSystemUtils.copyRecursively(STORED.resolve(version), directory);
    Notes notes =
        Json.read(
            Files.readAllBytes(directory.resolve("notes.json")), Notes.class, ErrorCode.BAD_FILE);
    // As if it had been stored just now.
    update("UPDATE leases SET expires = " + Instant.now().plusSeconds(600).toEpochMilli());
    try (LiveService live = open(directory);
        WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri()).withMaxRead(0);
        TacitClient guest = live.connect(notes.insecureToken)) {
      assertThat(Answers.rows(client.query(QUERY.formatted("sales")))).hasToString("[[2]]");
      assertThat(wire.drain())
          .as("the stored evaluation keys serve")
          .noneMatch(exchange -> exchange.line().startsWith("PUT"));
      assertThat(
              Answers.rows(client.query("SELECT SUM(amount), MAX(sold), COUNT(sold) FROM sales")))
          .hasToString("[[22.75, 2024-03-02, 2]]");
      assertThat(client.policy("sales").unpublished()).containsExactly("amount");
      assertThat(Answers.rows(guest.query(QUERY.formatted("\"default.sales\""))))
          .as("two rows are too few for an exact grant")
          .hasToString("[[null]]");
      assertThat(guest.policy("default.sales"))
          .isEqualTo(new Policy(true, List.of("amount", "sold"), RowProtection.Exact.DEFAULT));
      assertThat(Answers.rows(client.query(QUERY.formatted("sealed")))).hasToString("[[2]]");
      if (!version.equals("v1")) {
        checkSealedColumns(client);
        checkLogAndDeclarations(client);
      }
      client.execute("VACUUM sealed");
      assertThat(Answers.rows(client.query(QUERY.formatted("sealed")))).hasToString("[[2]]");
      assertThat(
              Ids.sha256(
                  live.rest(live.token).send("GET /v1/queries/" + notes.job + "/result").body()))
          .isEqualTo(notes.resultSha256);
      assertThat(live.admin(live.token).audit(null, 0))
          .extracting(AuditEntry::action)
          .startsWith(
              "create %screate-tenant grant query"
                  .formatted("commit ".repeat(version.equals("v1") ? 1 : 8))
                  .split(" ", -1));
    }

    update(
        "INSERT INTO flyway_schema_history (installed_rank, version, description, type, script,"
            + " installed_by, execution_time, success) VALUES (999, '999', 'later', 'SQL',"
            + " 'V999__later.sql', '', 0, 1)");
    assertThatThrownBy(() -> open(directory)).hasMessageContaining("no older than");
  }

  private LiveService openFirstVersion() throws IOException {
    FileSystemUtils.copyRecursively(STORED.resolve("v1"), directory);
    return open(directory);
  }

  @Test
  void anUpgradeThatIsRefusedOrCutAtAnyRequestLeavesTheFirstVersionWhole() throws IOException {
    String sql = QUERY.formatted("sealed");
    try (LiveService live = openFirstVersion();
        WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient analyst = live.connect(live.token("default", AccessRole.ANALYST))) {
      Manifest first = live.manifest("sealed");
      assertThatThrownBy(() -> analyst.query(sql))
          .hasMessageContaining("Query it once with a writer's token")
          .hasFieldOrPropertyWithValue("code", ErrorCode.FORBIDDEN);
      checkAddedMembersAreRefused(live, wire);

      int cuts = 0;
      while (live.manifest("sealed").equals(first)) {
        assertThat(first.blobs()).allMatch(id -> Files.exists(live.blob(id)));
        wire.requestsLeft.set(cuts++);
        try (TacitClient killed = live.connect(wire.uri())) {
          assertThatThrownBy(() -> killed.query(sql)).isInstanceOf(TacitException.class);
        }
      }
      assertThat(cuts).isGreaterThan(12);
      assertThat(live.manifest("sealed").format()).isEqualTo(Manifest.FORMAT);
      assertThat(Answers.rows(analyst.withMaxRead(0).query(sql))).hasToString("[[2]]");
      assertThat(Answers.rows(analyst.withMaxRead(0).query("SELECT * FROM sealed")))
          .hasToString("[[Lima], [Oslo], [Oslo]]");
    }
  }

  private static void checkAddedMembersAreRefused(LiveService live, WireRecorder wire) {
    for (String edit :
        List.of(
            "\"key\":false>\"key\":true",
            "\"lean\":null>\"lean\":{}",
            "\"runs\":[]>\"runs\":[3]",
            "DIGITS>WORD")) {
      wire.tamper =
          exchange -> exchange.response().replace(edit.split(">", 2)[0], edit.split(">", 2)[1]);
      try (TacitClient client = live.connect(wire.uri())) {
        assertThatThrownBy(() -> client.query(QUERY.formatted("sealed")), edit)
            .hasMessageContaining("The manifest of sealed is damaged");
      }
    }
    wire.tamper = WireRecorder.Exchange::response;
  }

  @Test
  void aChangeUpgradesTheFirstVersionThoughTheReplyToItsCommitWasLost() throws IOException {
    try (LiveService live = openFirstVersion();
        WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri()).withMaxRead(0)) {
      String insert = "INSERT INTO sealed VALUES ('Oslo')";
      wire.loseReply = path -> path.endsWith("/commits");
      assertThatThrownBy(() -> client.execute(insert)).isInstanceOf(TacitException.class);
      assertThat(live.manifest("sealed").format()).isEqualTo(Manifest.FORMAT);
      wire.loseReply = path -> false;
      client.execute(insert);
      assertThat(Answers.rows(client.query(QUERY.formatted("sealed")))).hasToString("[[3]]");
    }
  }

  @Test
  void aRotationUpgradesTheFirstVersion() throws IOException {
    try (LiveService live = openFirstVersion()) {
      String oldKey = live.manifest("sealed").shape().encryption().keyId();
      assertThat(live.client.rotateKeys(ChangeListener.NONE).rotated()).containsExactly("sealed");
      assertThat(live.manifest("sealed").format()).isEqualTo(Manifest.FORMAT);
      assertThat(live.manifest("sealed").shape().encryption().keyId()).isNotEqualTo(oldKey);
      assertThat(Answers.rows(live.client.withMaxRead(0).query(QUERY.formatted("sealed"))))
          .hasToString("[[2]]");
    }
  }

  @Test
  void aStoredPolicyOfAggregatesStaysExact() throws Exception {
    FileSystemUtils.copyRecursively(STORED.resolve("v1"), directory);
    update(
        "UPDATE table_versions SET definition = REPLACE(definition,"
            + " '\"aggregatesOnly\":false,\"unpublished\":[\"amount\"]',"
            + " '\"aggregatesOnly\":true,\"unpublished\":[\"amount\"]')");
    try (LiveService live = open(directory)) {
      assertThat(live.client.policy("sales"))
          .isEqualTo(new Policy(true, List.of("amount"), RowProtection.Exact.DEFAULT));
    }
  }

  private void update(String sql) throws SQLException {
    try (Connection catalog =
            DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("service/catalog.db"));
        Statement statement = catalog.createStatement()) {
      statement.execute(sql);
    }
  }
}
