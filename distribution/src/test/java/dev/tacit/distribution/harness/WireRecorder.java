package dev.tacit.distribution.harness;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A proxy on loopback that records all that passes between a client and the service. */
public final class WireRecorder implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final HttpServer server;
  private final List<URI> replicas;
  private int turn;
  private final List<Exchange> exchanges = new CopyOnWriteArrayList<>();

  /** Replaces the client's wait for a result, so that a test does not depend on timing. */
  public volatile int waitMillis = 30_000;

  /** The requests that pass; later ones lose their connection, as if the client were killed. */
  public final AtomicInteger requestsLeft = new AtomicInteger(Integer.MAX_VALUE);

  /** Which requests reach the service, and then lose their reply. */
  public volatile Predicate<String> loseReply = path -> false;

  /** Gets each request's path before the service does. */
  public volatile Consumer<String> before = path -> {};

  /** Gives the body that the client gets in place of the service's. */
  public volatile Function<Exchange, String> tamper = Exchange::response;

  /** Bodies are held as ISO 8859-1, a character for each byte. */
  public record Exchange(
      String line, Map<String, List<String>> headers, String request, int status, String response) {
    /** The bundle that answers a round, without its stamp. */
    public String result() {
      return response.substring(0, response.length() - 32);
    }

    /** Everything but the bytes of ciphertexts and keys, which stand for their size. */
    public String shape() {
      boolean opaque = line.contains("/queries") || line.startsWith("PUT");
      // The key is random, and of one length.
      return line
          + " "
          + headers.toString().replaceFirst("(?<=Idempotency-key=\\[)[0-9a-f-]{36}", "")
          + " "
          + (opaque ? request.length() : request)
          + " -> "
          + status
          + " "
          + (opaque ? response.length() : response);
    }
  }

  /** With several replicas, each request goes to the next. */
  public WireRecorder(URI... replicas) throws IOException {
    this.replicas = List.of(replicas);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::forward);
    server.start();
  }

  public URI uri() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** The exchanges since the last {@link #drain}, for a client that is still at work. */
  public List<Exchange> seen() {
    return List.copyOf(exchanges);
  }

  /** The exchanges since the last call. */
  public List<Exchange> drain() {
    List<Exchange> all = List.copyOf(exchanges);
    exchanges.clear();
    return all;
  }

  private void forward(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      String path = exchange.getRequestURI().toString();
      if (requestsLeft.getAndDecrement() <= 0) {
        return;
      }
      before.accept(path);
      HttpRequest.Builder request =
          HttpRequest.newBuilder(
                  replicas
                      .get(turn++ % replicas.size())
                      .resolve(path.replaceFirst("wait=\\d+", "wait=" + waitMillis)))
              .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
      Stream.of("Authorization", "Content-Type", "Idempotency-Key")
          .filter(exchange.getRequestHeaders()::containsKey)
          .forEach(name -> request.header(name, exchange.getRequestHeaders().getFirst(name)));
      HttpResponse<byte[]> response =
          http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      Exchange seen =
          new Exchange(
              exchange.getRequestMethod() + " " + path,
              new TreeMap<>(exchange.getRequestHeaders()),
              new String(body, StandardCharsets.ISO_8859_1),
              response.statusCode(),
              new String(response.body(), StandardCharsets.ISO_8859_1));
      exchanges.add(seen);
      if (loseReply.test(path)) {
        return;
      }
      response
          .headers()
          .firstValue("Content-Type")
          .ifPresent(type -> exchange.getResponseHeaders().add("Content-Type", type));
      byte[] reply = tamper.apply(seen).getBytes(StandardCharsets.ISO_8859_1);
      exchange.sendResponseHeaders(response.statusCode(), reply.length == 0 ? -1 : reply.length);
      exchange.getResponseBody().write(reply);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
