package dev.tacit.distribution.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.tacit.distribution.harness.Certificates;
import dev.tacit.protocol.admin.AuditEntry;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.TacitAdmin;
import dev.tacit.sdk.TacitClient;
import dev.tacit.service.TacitService;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.testkit.Answers;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A service as it stands on a network: TLS, an identity provider and a limit on requests. */
class NetworkTest {
  @TempDir static Path directory;
  private static HttpServer provider;
  private static final AtomicInteger FETCHES = new AtomicInteger();
  private static RSAKey signingKey;
  private static String issuer;
  private static TacitService service;
  private static String adminToken;

  @BeforeAll
  static void start() throws Exception {
    signingKey = new RSAKeyGenerator(2048).keyID("one").generate();
    provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    issuer = "http://127.0.0.1:" + provider.getAddress().getPort();
    serve(
        "/.well-known/openid-configuration",
        "{\"issuer\":\"" + issuer + "\",\"jwks_uri\":\"" + issuer + "/keys\"}");
    serve("/keys", new JWKSet(signingKey).toString());
    provider.start();
    Certificates.make(directory);
    ServiceSettings settings =
        ServiceSettings.local(directory.resolve("service"))
            .with(Setting.TLS_CERTIFICATE, directory.resolve("certificate.pem"))
            .with(Setting.TLS_KEY, directory.resolve("key.pem"))
            .with(Setting.OIDC_ISSUER, issuer)
            .with(Setting.OIDC_AUDIENCE, "tacit")
            .with(Setting.OIDC_ROLE_CLAIM, "realm.roles")
            .with(Setting.REQUESTS_PER_SECOND, 3);
    service = TacitService.start(settings);
    adminToken = Files.readString(settings.tokenFile());
    TacitAdmin.connect(variables(adminToken)).createTenant("acme");
  }

  @AfterAll
  static void stop() {
    service.close();
    provider.stop(0);
  }

  private static void serve(String path, String json) {
    provider.createContext(
        path,
        exchange -> {
          FETCHES.incrementAndGet();
          try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(json.getBytes(UTF_8));
          }
        });
  }

  private static Map<String, String> variables(String token) {
    return new HashMap<>(
        Map.of(
            "TACIT_URL",
            service.uri().toString(),
            "TACIT_TOKEN",
            token,
            "TACIT_HOME",
            directory.resolve("home").toString(),
            "TACIT_CA_FILE",
            directory.resolve("certificate.pem").toString()));
  }

  private static JWTClaimsSet.Builder claims() {
    return new JWTClaimsSet.Builder()
        .issuer(issuer)
        .audience("tacit")
        .subject("dana")
        .claim("exp", Instant.now().plusSeconds(600).getEpochSecond())
        .claim("tenant", "acme")
        .claim("realm", Map.of("roles", List.of("staff", "tacit-analyst", "tacit-writer")));
  }

  private static String sign(JWTClaimsSet.Builder claims, RSAKey key) throws JOSEException {
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(),
            claims.build());
    jwt.sign(new RSASSASigner(key));
    return jwt.serialize();
  }

  private static TacitException failure(Map<String, String> variables) {
    return catchThrowableOfType(TacitException.class, () -> TacitAdmin.connect(variables).grants());
  }

  @Test
  void aJwtGivesItsTenantAndHighestRoleOverTls() throws Exception {
    Map<String, String> variables = variables("");
    Path tokenFile = Files.writeString(directory.resolve("token"), sign(claims(), signingKey));
    variables.put("TACIT_TOKEN_FILE", tokenFile.toString());
    try (TacitClient client = TacitClient.connect(variables)) {
      client.loadPublic("t", Files.writeString(directory.resolve("t.csv"), "x\n1\n2\n"));
      assertThat(Answers.rows(client.query("SELECT SUM(x) FROM t WHERE x > 1")))
          .hasToString("[[2]]");
      assertThat(failure(variables)).hasMessageContaining("role admin");
      Files.writeString(tokenFile, sign(claims().claim("tenant", "default"), signingKey));
      assertThat(client.tables()).isEmpty();
    }
    assertThat(TacitAdmin.connect(variables(adminToken)).audit("acme", 0))
        .extracting(AuditEntry::subject)
        .containsOnly("oidc:dana");
  }

  @Test
  void anyOtherJwtIsRefused() throws Exception {
    SignedJWT underThePublicKey =
        new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims().build());
    underThePublicKey.sign(new MACSigner(signingKey.toPublicKey().getEncoded()));
    for (String token :
        List.of(
            sign(claims(), new RSAKeyGenerator(2048).keyID("one").generate()),
            new PlainJWT(claims().build()).serialize(),
            underThePublicKey.serialize(),
            "a.b.c",
            sign(claims().issuer(issuer + "/other"), signingKey),
            sign(claims().audience("other"), signingKey),
            sign(claims().subject(null), signingKey),
            sign(claims().claim("exp", null), signingKey),
            sign(
                claims().claim("exp", Instant.now().minusSeconds(600).getEpochSecond()),
                signingKey))) {
      assertThat(failure(variables(token)).code()).isEqualTo(ErrorCode.UNAUTHENTICATED);
    }
    for (Object tenant : Arrays.asList(null, "nobody", List.of("acme", "default"))) {
      assertThat(failure(variables(sign(claims().claim("tenant", tenant), signingKey))))
          .hasMessageContaining("claim tenant");
    }
    assertThat(
            failure(variables(sign(claims().claim("realm", Map.of("roles", "admin")), signingKey))))
        .hasMessageContaining("tacit-analyst");
  }

  @Test
  void unknownKeysDoNotEachReachTheProvider() throws Exception {
    int tokens = 20;
    int before = FETCHES.get();
    for (int i = 0; i < tokens; i++) {
      String token = sign(claims(), new RSAKey.Builder(signingKey).keyID("k" + i).build());
      assertThat(failure(variables(token)).code()).isEqualTo(ErrorCode.UNAUTHENTICATED);
    }
    assertThat(FETCHES.get() - before).isLessThan(tokens / 2);
  }

  @Test
  void theClientRefusesAnUnknownCertificateAndPlainHttpToAnotherHost() {
    Map<String, String> variables = variables(adminToken);
    variables.remove("TACIT_CA_FILE");
    assertThat(failure(variables)).hasMessageContaining("TACIT_CA_FILE");
    // Making a client sends nothing.
    for (String host :
        List.of("tacit.invalid", "192.0.2.1", "127.0.0.1.invalid", "[2001:db8::1]")) {
      variables.put("TACIT_URL", "http://" + host);
      assertThatThrownBy(() -> TacitAdmin.connect(variables))
          .hasMessageContaining("TACIT_ALLOW_HTTP");
    }
    variables.put("TACIT_ALLOW_HTTP", "true");
    assertThat(TacitAdmin.connect(variables)).isNotNull();
  }

  @Test
  void aCallerPastItsRateIsRefusedAlone() throws Exception {
    Map<String, String> variables =
        variables(
            sign(
                claims().subject("hasty").claim("realm", Map.of("roles", "tacit-admin")),
                signingKey));
    variables.put("TACIT_RETRY_SECONDS", "0");
    TacitAdmin hasty = TacitAdmin.connect(variables);
    assertThatThrownBy(() -> IntStream.range(0, 1000).forEach(i -> hasty.grants()))
        .hasMessageContaining("TACIT_REQUESTS_PER_SECOND");
    variables.put(
        "TACIT_TOKEN",
        sign(claims().subject("calm").claim("realm", Map.of("roles", "tacit-admin")), signingKey));
    assertThat(failure(variables)).isNull();
  }
}
