package dev.tacit.distribution.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.distribution.harness.LiveService;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.distribution.harness.WireRecorder;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.AuditEntry;
import dev.tacit.protocol.admin.Grant;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.QueryStatus;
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
import java.util.stream.Stream;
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
  private static final String QUERY = "SELECT COUNT(*) FROM %s WHERE city = 'Oslo'";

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
      String token = live.token("guest", AccessRole.ANALYST);
      live.admin(live.token).grant("sales", "guest", new Grant.Terms(false, List.of("city")));
      client.query(QUERY.formatted("sales"));
      WireRecorder.Exchange round =
          wire.drain().stream()
              .filter(exchange -> exchange.line().contains("/queries"))
              .findFirst()
              .orElseThrow();
      Rest rest = live.rest(live.token);
      String job =
          rest.json(
                  QueryStatus.class,
                  round.line().replaceFirst("wait=\\d+", "wait=0"),
                  round.request())
              .id();
      rest.status(job, 30_000);
      Files.write(
          target.resolve("notes.json"),
          Json.write(
              new Notes(
                  token, job, Ids.sha256(rest.send("GET /v1/queries/" + job + "/result").body()))));
    }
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
        TacitClient client = live.connect(wire.uri());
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
          .hasToString("[[2]]");
      assertThat(guest.policy("default.sales"))
          .isEqualTo(new Policy(true, List.of("amount", "sold")));
      assertThat(Answers.rows(client.query(QUERY.formatted("sealed")))).hasToString("[[2]]");
      // Its manifest seals no lineage, and the next one follows it all the same.
      client.execute("VACUUM sealed");
      assertThat(Answers.rows(client.query(QUERY.formatted("sealed")))).hasToString("[[2]]");
      assertThat(
              Ids.sha256(
                  live.rest(live.token).send("GET /v1/queries/" + notes.job + "/result").body()))
          .isEqualTo(notes.resultSha256);
      assertThat(live.admin(live.token).audit(null, 0))
          .extracting(AuditEntry::action)
          .startsWith("create", "commit", "create-tenant", "grant", "query");
    }

    update(
        "INSERT INTO flyway_schema_history (installed_rank, version, description, type, script,"
            + " installed_by, execution_time, success) VALUES (999, '999', 'later', 'SQL',"
            + " 'V999__later.sql', '', 0, 1)");
    assertThatThrownBy(() -> open(directory)).hasMessageContaining("no older than");
  }

  private void update(String sql) throws SQLException {
    try (Connection catalog =
            DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("service/catalog.db"));
        Statement statement = catalog.createStatement()) {
      statement.execute(sql);
    }
  }
}
