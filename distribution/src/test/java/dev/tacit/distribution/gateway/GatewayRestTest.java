package dev.tacit.distribution.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tacit.distribution.harness.Certificates;
import dev.tacit.distribution.harness.LiveGateway;
import dev.tacit.distribution.harness.Rest;
import dev.tacit.gateway.Gateway;
import dev.tacit.gateway.GatewaySettings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.sdk.KeyInfo;
import dev.tacit.sdk.KeyProtection;
import dev.tacit.sdk.Keys;
import dev.tacit.testkit.Eventually;
import dev.tacit.testkit.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The gateway's routes, guards, audit log and start. */
class GatewayRestTest {
  @TempDir static Path directory;
  private static LiveGateway team;
  private static final String TOTAL =
      "{\"sql\":\"SELECT SUM(amount) FROM sales WHERE city = 'Oslo'\"}";

  @BeforeAll
  static void start() throws IOException {
    team = new LiveGateway(directory);
  }

  @AfterAll
  static void stop() {
    team.close();
  }

  private static void assertProblem(HttpResponse<String> response, ErrorCode code) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(code.httpStatus());
    assertThat(response.body()).contains("\"code\":\"" + code + "\"", code.sqlState());
  }

  @Test
  void numbersStayExactBothWays() throws IOException {
    team.live.load("wide", "n,d\n9007199254740993,0.100000000000000001\n5,0.100000000000000002\n");
    String body =
        "{\"sql\":\"SELECT SUM(n), SUM(d), COUNT(*) FROM wide WHERE d = ?\","
            + "\"parameters\":[0.100000000000000001]}";
    Rest rest = team.rest(team.reader);
    assertThat(rest.send("POST /v1/sql", body).body())
        .contains("\"rows\":[[\"9007199254740993\",\"0.100000000000000001\",1]]");
    assertThat(rest.send("POST /v1/sql", body, "Accept", "text/csv").body())
        .endsWith("\n9007199254740993,0.100000000000000001,1\n");
  }

  @Test
  void aQueryEndsWithItsConnection() throws Exception {
    Files.writeString(team.settings.auditLog(), "");
    URI gateway = team.gateway.uri();
    try (LiveGateway.Hold hold = team.hold()) {
      try (Socket socket = new Socket(gateway.getHost(), gateway.getPort())) {
        String head =
"""
POST /v1/sql HTTP/1.1
Host: %s
Authorization: Bearer %s
Content-Type: application/json
Content-Length: %d

"""
                .replace("\n", "\r\n");
        socket
            .getOutputStream()
            .write(
                (head.formatted(gateway.getAuthority(), team.reader, TOTAL.length()) + TOTAL)
                    .getBytes(StandardCharsets.UTF_8));
        hold.awaitRound();
      }
      Eventually.eventually(
          "the gateway gives the query up",
          () -> Files.readString(team.settings.auditLog()).contains("CANCELLED"));
    }
  }

  @Test
  void theRowCapIsTheRequestsOwn() {
    String rows = "{\"sql\":\"SELECT city FROM sales WHERE amount > 1\"";
    Rest rest = team.rest(team.reader);
    assertProblem(rest.send("POST /v1/sql", rows + ",\"maxRows\":2}"), ErrorCode.LIMIT_EXCEEDED);
    assertThat(rest.send("POST /v1/sql", rows + "}").body()).contains("Lima");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POST /v1/sql",
        "POST /v1/statements",
        "GET /v1/statements/1",
        "DELETE /v1/statements/1",
        "GET /v1/statements/1/result",
        "POST /v1/explain",
        "GET /v1/tables",
        "PUT /v1/tables/t?kind=public",
        "GET /v1/user"
      })
  void everyRouteWantsAUsersTokenAndItsOwnOrigin(String route) {
    for (String token : Arrays.asList(null, "tgw_0", team.live.token)) {
      assertProblem(team.rest(token).send(route, TOTAL), ErrorCode.UNAUTHENTICATED);
    }
    for (String origin : List.of("http://other.example", "null", "http://127.0.0.1:1")) {
      assertProblem(
          team.rest(team.writer).send(route, TOTAL, "Origin", origin), ErrorCode.FORBIDDEN);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1, 200",
    "SQL.example, 200",
    "other.example, 403",
    "localhost.other.example, 403"
  })
  void onlyKnownHostsGetTheConsole(String host, int status) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), team.gateway.uri().getPort())) {
      socket
          .getOutputStream()
          .write(("GET / HTTP/1.0\r\nHost: " + host + "\r\n\r\n").getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 " + status)
          .contains("Content-Security-Policy: default-src 'none'");
    }
    assertThat(team.live.rest(team.live.token).send("GET /").statusCode()).isGreaterThan(400);
  }

  @Test
  void aReaderChangesNothing() {
    Rest rest = team.rest(team.reader);
    for (String sql :
        List.of(
            "/* SELECT */ drop table sales",
            "CREATE TABLE t (a BIGINT)",
            "DELETE FROM sales",
            "VACUUM sales")) {
      assertProblem(rest.send("POST /v1/sql", "{\"sql\":\"" + sql + "\"}"), ErrorCode.FORBIDDEN);
    }
    assertProblem(
        rest.send("PUT /v1/tables/sales?kind=public&mode=replace", "a\n1\n"), ErrorCode.FORBIDDEN);
    assertProblem(
        rest.send("POST /v1/sql", "{\"sql\":\"SELECT 1; DROP TABLE sales\"}"),
        ErrorCode.SYNTAX_ERROR);
    assertThat(rest.send("POST /v1/sql", TOTAL).body()).contains("15.50");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POST /v1/sql | SELECT 'hush' | BAD_REQUEST
          POST /v1/sql | null | BAD_REQUEST
          POST /v1/sql | {"sql":"SELECT 1","params":["hush"]} | BAD_REQUEST
          POST /v1/sql | {"sql":"SELECT 1","maxRows":1.5} | BAD_REQUEST
          POST /v1/sql | {"sql":"SELECT 1","maxRows":-1} | INVALID_PARAMETER
          POST /v1/sql | {"sql":"SELECT ?","parameters":[{"a":"hush"}]} | INVALID_PARAMETER
          POST /v1/sql?format=xml | {"sql":"SELECT 1"} | BAD_REQUEST
          PUT /v1/tables/t | a | BAD_REQUEST
          PUT /v1/tables/t?kind=public&colour=red | a | BAD_REQUEST
          PUT /v1/tables/t?kind=public&depth=x | a | BAD_REQUEST
          PUT /v1/tables/t?kind=public&file=../../x | '' | BAD_FILE
          GET /v1/statements/1 | '' | NOT_FOUND
          GET /v2 | '' | NOT_FOUND
          """)
  void badRequestsAreRefusedWithoutTheirContent(String route, String body, ErrorCode code) {
    HttpResponse<String> response = team.rest(team.writer).send(route, body);
    assertProblem(response, code);
    assertThat(response.body()).doesNotContain("hush", "tacit-upload");
  }

  @Test
  void aStatementIsItsUsersToCancel() throws Exception {
    Rest rest = team.rest(team.reader);
    try (LiveGateway.Hold hold = team.hold()) {
      String path =
          "/v1/statements/" + rest.json(Map.class, "POST /v1/statements", TOTAL).get("id");
      hold.awaitRound();
      assertProblem(team.rest(team.writer).send("DELETE " + path), ErrorCode.NOT_FOUND);
      assertThat(rest.send("GET " + path + "?wait=1").body()).contains("\"done\":false");
      assertThat(rest.send("DELETE " + path).body()).contains("\"done\":true");
      assertProblem(rest.send("GET " + path + "/result"), ErrorCode.CANCELLED);
    }
  }

  @Test
  void aUserWhoIsRevokedMeanwhileGetsNoAnswer() throws Exception {
    Rest rest = team.rest(team.users.add("leaver", false));
    CompletableFuture<HttpResponse<String>> answer;
    try (LiveGateway.Hold hold = team.hold()) {
      answer =
          CompletableFuture.supplyAsync(
              () -> rest.send("POST /v1/sql", TOTAL), work -> new Thread(work).start());
      hold.awaitRound();
      team.users.revoke("leaver");
      team.users.add("leaver", false);
    }
    assertProblem(answer.join(), ErrorCode.UNAUTHENTICATED);
  }

  @Test
  void theAuditLogHasWhoAndWhatAndNoSecret() throws IOException {
    Files.deleteIfExists(team.settings.auditLog());
    Rest rest = team.rest(team.reader);
    rest.send(
        "POST /v1/sql",
        "{\"sql\":\"SELECT COUNT(*) FROM sales /* hush */ WHERE city IN ('hush', ?) AND amount >"
            + " -777.25 AND amount - 1 BETWEEN - 7 AND+8\",\"parameters\":[\"hush\"]}");
    rest.send("POST /v1/sql", "{\"sql\":\"SELECT COUNT(*) FROM sales WHERE city = hush\"}");
    team.rest("hush").send("GET /v1/user");
    assertThat(Files.readAllLines(team.settings.auditLog()))
        .noneMatch(line -> line.contains("hush") || line.contains(team.reader))
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .contains(
                        "\"user\":\"reader\"",
                        "\"SELECT COUNT(*) FROM sales WHERE city IN (?, ?) AND amount > ? AND"
                            + " amount - ? BETWEEN ? AND?\"",
                        "\"OK\""),
            line -> assertThat(line).contains("UNKNOWN_COLUMN"),
            line -> assertThat(line).contains("LOGIN", "UNAUTHENTICATED"));
    assertThat(Files.readString(team.settings.users())).doesNotContain(team.reader);
  }

  @Test
  void withoutTheAuditLogNothingIsAnsweredOrChanged() throws IOException {
    Files.deleteIfExists(team.settings.auditLog());
    Files.createDirectory(team.settings.auditLog());
    Rest rest = team.rest(team.writer);
    try {
      assertProblem(rest.send("POST /v1/sql", TOTAL), ErrorCode.CONFIGURATION);
      assertProblem(
          rest.send("POST /v1/sql", "{\"sql\":\"DROP TABLE sales\"}"), ErrorCode.CONFIGURATION);
    } finally {
      Files.delete(team.settings.auditLog());
    }
    assertThat(rest.send("POST /v1/sql", TOTAL).body()).contains("15.50");
  }

  @Test
  void itNeverMakesAKey() throws IOException {
    Path home = directory.resolve("bare");
    GatewaySettings bare = settings(Map.of("TACIT_HOME", home.toString()), "127.0.0.1", null);
    assertThatThrownBy(() -> Gateway.start(bare)).hasMessageContaining("There is no keyring");
    assertThat(home).doesNotExist();
    Keys keys = Keys.open(home, KeyProtection.NONE);
    KeyInfo only = keys.create(256, 1);
    try (Gateway gateway = Gateway.start(bare)) {
      Rest rest = new Rest(gateway.uri(), team.writer);
      assertThat(rest.send("POST /v1/sql", TOTAL).body()).contains("tacit keys create --queries");
      assertThat(rest.send("PUT /v1/tables/e?kind=encrypted", "a\n1\n").body())
          .contains("tacit keys create --security 128 --depth 7");
    }
    assertThat(keys.list()).containsExactly(only);
    keys.protect(KeyProtection.passphrase("insecure test passphrase"));
    assertThatThrownBy(() -> Gateway.start(bare)).hasMessageContaining("TACIT_PASSPHRASE");
  }

  @Test
  void beyondLoopbackItNeedsTlsWhichBothPortsThenRequire() throws Exception {
    assertThatThrownBy(() -> Gateway.start(settings(Map.of(), "0.0.0.0", null)))
        .hasMessageContaining("needs TLS");
    Certificates.make(directory);
    Path certificate = directory.resolve("certificate.pem");
    GatewaySettings.Tls tls = new GatewaySettings.Tls(certificate, directory.resolve("key.pem"));
    try (Gateway gateway = Gateway.start(settings(Map.of(), "127.0.0.1", tls))) {
      String url =
          "jdbc:postgresql://127.0.0.1:" + gateway.postgresPort().orElseThrow() + "/tacit?sslmode=";
      assertThatThrownBy(() -> DriverManager.getConnection(url + "disable", "reader", team.reader))
          .hasMessageContaining("requires TLS");
      try (Connection connection =
          DriverManager.getConnection(
              url + "verify-full&sslrootcert=" + certificate, "reader", team.reader)) {
        assertThat(LiveGateway.rows(connection.createStatement().executeQuery("SELECT 1 + 1")))
            .containsExactly(List.of("2"));
      }
      assertThat(
              Programs.run(
                  Map.of(),
                  Programs.require("curl"),
                  "-sS",
                  "--cacert",
                  certificate,
                  "--oauth2-bearer",
                  team.reader,
                  gateway.uri() + "/v1/user"))
          .contains("\"name\":\"reader\"");
    }
  }

  @Test
  void bothPortsFollowARenewedCertificateOnceItsKeyIsThere() throws Exception {
    Path served = Files.createDirectory(directory.resolve("served"));
    Path renewed = Files.createDirectory(directory.resolve("renewed"));
    Certificates.make(served);
    Certificates.make(renewed);
    GatewaySettings.Tls tls =
        new GatewaySettings.Tls(served.resolve("certificate.pem"), served.resolve("key.pem"));
    Path old = Files.copy(tls.certificate(), served.resolve("old.pem"));
    Path next = renewed.resolve("certificate.pem");
    try (Gateway gateway = Gateway.start(settings(Map.of(), "127.0.0.1", tls));
        Connection open = trusting(gateway, old)) {
      Files.write(tls.certificate(), Files.readAllBytes(next));
      Thread.sleep(1500);
      trusting(gateway, old).close();

      Files.write(tls.key(), Files.readAllBytes(renewed.resolve("key.pem")));
      Eventually.eventually(
          "PostgreSQL's port has the new certificate",
          () -> catchThrowable(() -> trusting(gateway, next).close()) == null);
      assertThat(
              Programs.run(
                  Map.of(),
                  Programs.require("curl"),
                  "-sS",
                  "--cacert",
                  next,
                  gateway.uri() + "/health"))
          .contains("UP");
      assertThat(open.isValid(0)).isTrue();
    }
  }

  private static Connection trusting(Gateway gateway, Path certificate) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:%d/tacit?sslmode=verify-full&sslrootcert=%s"
            .formatted(gateway.postgresPort().orElseThrow(), certificate),
        "reader",
        team.reader);
  }

  @Test
  void aRefusalOfTheGatewaysOwnTokenIsNotBlamedOnTheUser() {
    try (Gateway gateway =
        Gateway.start(settings(Map.of("TACIT_TOKEN", "wrong"), "127.0.0.1", null))) {
      assertProblem(
          new Rest(gateway.uri(), team.reader).send("GET /v1/tables"), ErrorCode.CONFIGURATION);
    }
  }

  private static GatewaySettings settings(
      Map<String, String> changes, String address, GatewaySettings.Tls tls) {
    Map<String, String> variables = new HashMap<>(team.settings.variables());
    variables.putAll(changes);
    return new GatewaySettings(
        variables,
        address,
        0,
        0,
        List.of(),
        tls,
        team.settings.users(),
        directory.resolve("other.jsonl"));
  }
}
