package dev.tacit.sdk.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.ChangeListener;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.TacitClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A service that stops in the middle of a reply, played by hand on a socket. */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StallTest {
  private static final String NO_TABLES = "{\"tables\":[],\"catalog\":\"c\"}";
  private static final String HEAD =
      "HTTP/1.1 200 OK\r\nContent-Length: " + NO_TABLES.length() + "\r\n\r\n";

  @TempDir Path home;
  private final ServerSocket service = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  StallTest() throws IOException {}

  @AfterEach
  void stop() throws IOException {
    service.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStallBeforeOrAfterTheHeadersIsAnErrorThatNamesItsLimit(boolean headers) throws Exception {
    try (TacitClient client = connect("2", "0")) {
      CompletableFuture<?> tables = CompletableFuture.runAsync(client::ping);
      try (Socket stalled = answer(headers ? HEAD + "{" : "")) {
        assertThatThrownBy(tables::join)
            .cause()
            .hasMessageContainingAll("2 s", "TACIT_STALL_SECONDS")
            .isInstanceOfSatisfying(
                TacitException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNAVAILABLE));
        assertThat(stalled.getInputStream().read()).as("the client hung up").isEqualTo(-1);
      }
    }
  }

  @Test
  void aStalledReplyIsAskedForAgain() throws Exception {
    try (TacitClient client = connect("2", "30")) {
      CompletableFuture<?> tables = CompletableFuture.runAsync(client::ping);
      try (Socket unusedStalled = answer(HEAD);
          Socket unusedWhole = answer(HEAD + NO_TABLES)) {
        assertThat(tables).succeedsWithin(Duration.ofMinutes(1));
      }
    }
  }

  @Test
  void cancellingAStalledChangeHangsUpAndLetsTheNextOneRun() throws Exception {
    try (TacitClient client = connect("9999", "0")) {
      RunningQuery first = client.executeAsync(ChangeListener.NONE, "DELETE FROM a");
      try (Socket stalled = answer(HEAD)) {
        RunningQuery second = client.executeAsync(ChangeListener.NONE, "DELETE FROM a");
        first.cancel(true);
        assertThat(stalled.getInputStream().readAllBytes())
            .as("all until the client hung up")
            .hasSizeLessThan(100);
        try (Socket unusedNext = answer(HEAD)) {
          assertThat(second).isNotDone();
        }
      }
    }
  }

  /** Reads the next connection's request, and sends that much of a reply. */
  private Socket answer(String reply) throws IOException {
    Socket socket = service.accept();
    BufferedReader request =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
    assertThat(request.lines().takeWhile(line -> !line.isEmpty()).toList()).isNotEmpty();
    socket.getOutputStream().write(reply.getBytes(US_ASCII));
    return socket;
  }

  private TacitClient connect(String stallSeconds, String retrySeconds) {
    return TacitClient.connect(
        Map.of(
            "TACIT_URL",
            "http://127.0.0.1:" + service.getLocalPort(),
            "TACIT_TOKEN",
            "token",
            "TACIT_HOME",
            home.toString(),
            "TACIT_STALL_SECONDS",
            stallSeconds,
            "TACIT_RETRY_SECONDS",
            retrySeconds));
  }
}
