package dev.tacit.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProviderKeysTest {
  private final AtomicInteger fetches = new AtomicInteger();
  private volatile String served = "";
  private HttpServer provider;
  private String url;

  @BeforeEach
  void start() throws IOException {
    provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    url = "http://127.0.0.1:" + provider.getAddress().getPort();
    provider.createContext(
        "/",
        exchange -> {
          fetches.incrementAndGet();
          try (exchange) {
            exchange.sendResponseHeaders(served.isEmpty() ? 503 : 200, 0);
            exchange.getResponseBody().write(served.getBytes(UTF_8));
          }
        });
    provider.start();
  }

  @AfterEach
  void stop() {
    provider.stop(0);
  }

  @Test
  void aFailureStandsForThePauseToo() {
    ProviderKeys keys = new ProviderKeys(url, null, Duration.ofDays(1));
    for (int i = 0; i < 5; i++) {
      assertThatThrownBy(() -> keys.getJWKSet(null, 0, null))
          .isInstanceOf(KeySourceException.class);
    }
    assertThat(fetches).hasValue(1);
  }

  @Test
  void aNewKeyArrivesAfterThePause() throws Exception {
    ProviderKeys keys = new ProviderKeys(url, url, Duration.ofNanos(1));
    for (String id : new String[] {"old", "new"}) {
      served = new JWKSet(new ECKeyGenerator(Curve.P_256).keyID(id).generate()).toString();
      assertThat(keys.getJWKSet(null, 0, null).getKeyByKeyId(id)).isNotNull();
    }
  }

  @Test
  void theDocumentOfAnotherIssuerIsNotFollowed() {
    served = "{\"keys\":[],\"issuer\":\"" + url + "/other\",\"jwks_uri\":\"" + url + "\"}";
    assertThatThrownBy(
            () -> new ProviderKeys(url, null, Duration.ofDays(1)).getJWKSet(null, 0, null))
        .isInstanceOf(KeySourceException.class);
    assertThat(fetches).hasValue(1);
  }
}
