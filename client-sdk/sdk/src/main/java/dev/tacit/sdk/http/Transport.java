package dev.tacit.sdk.http;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.Problem;
import dev.tacit.sdk.call.Activity;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Sends requests to one service, and repeats those that meet a full queue or a short outage. */
final class Transport {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration LONGEST_WORK = Duration.ofMinutes(30);
  private static final Duration BRIEF_SILENCE = Duration.ofSeconds(2);

  /** Long enough to learn the id of a job or an upload, so that a cancel can withdraw it. */
  private static final Duration GRACE = Duration.ofMillis(1500);

  /** The service stores a body before it answers, at no less than this. */
  private static final long STORED_BYTES_PER_SECOND = 100_000;

  private static final long LONGEST_STORING_SECONDS = 120;
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 2000;

  /** A full queue is worth a longer wait than an outage. */
  private static final int BUSY_FACTOR = 10;

  private final HttpClient http;
  private final String base;
  private final Supplier<String> token;
  private final Duration patience;
  private final Duration silence;

  /**
   * Until the service has answered once, a failure to connect more likely means a wrong address.
   */
  private volatile boolean reached;

  /** When a request whose fate is unknown may be sent again. */
  enum Repeat {
    /** A repeat has no further effect. */
    ALWAYS,
    /** Only if it was refused, or never sent. */
    IF_UNDONE,
    /** The service does without it, so it is not worth a wait. */
    BRIEFLY
  }

  /**
   * A path under {@code /v1}, and a body with its type.
   *
   * @param work how long the service may be at it before it answers
   * @param grace how long its reply is still awaited after a cancel
   */
  record Request(
      String method,
      String path,
      Map<String, String> headers,
      HttpRequest.BodyPublisher body,
      Repeat repeat,
      Duration work,
      Duration grace) {
    static Request of(String method, String path) {
      return new Request(
          method,
          path,
          Map.of(),
          HttpRequest.BodyPublishers.noBody(),
          Repeat.ALWAYS,
          Duration.ZERO,
          method.equals("GET") ? Duration.ZERO : GRACE);
    }

    Request with(String type, HttpRequest.BodyPublisher content) {
      return new Request(method, path, headers, content, repeat, work, grace)
          .header("Content-Type", type);
    }

    Request with(String type, byte[] content) {
      return with(type, HttpRequest.BodyPublishers.ofByteArray(content));
    }

    Request json(Object value) {
      return with("application/json", Json.write(value));
    }

    Request header(String name, String value) {
      Map<String, String> more = new HashMap<>(headers);
      more.put(name, value);
      return new Request(method, path, more, body, repeat, work, grace);
    }

    Request repeated(Repeat when) {
      return new Request(method, path, headers, body, when, work, grace);
    }

    /** For a route that reads whole tables before it answers. */
    Request lengthy() {
      return new Request(method, path, headers, body, repeat, LONGEST_WORK, grace);
    }

    /** For a route that leaves nothing to withdraw: a cancel closes its connection at once. */
    Request withoutGrace() {
      return new Request(method, path, headers, body, repeat, work, Duration.ZERO);
    }
  }

  static final class Reply {
    final int status;
    final byte[] body;
    private final HttpHeaders headers;

    private Reply(int status, byte[] body, HttpHeaders headers) {
      this.status = status;
      this.body = body;
      this.headers = headers;
    }

    <T> T json(Class<T> type) {
      return Json.read(body, type, ErrorCode.BAD_REPLY);
    }

    private long retryAfterMillis() {
      return headers
          .firstValue("Retry-After")
          .filter(seconds -> seconds.matches("\\d{1,3}"))
          .map(seconds -> 1000 * Long.parseLong(seconds))
          .orElse(0L);
    }
  }

  Transport(URI service, Supplier<String> token, Environment environment) {
    if (service.getHost() == null
        || !List.of("http", "https").contains(String.valueOf(service.getScheme()))
        || service.getUserInfo() != null) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The service's address is not an HTTP URL. Give one like http://127.0.0.1:8080.");
    }
    if (service.getScheme().equals("http")
        && !isLoopback(service.getHost())
        && !environment.variable("TACIT_ALLOW_HTTP").orElse("").equals("true")) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Plain HTTP to "
              + service.getHost()
              + " would show the token and the templates to the network. Use https, or set"
              + " TACIT_ALLOW_HTTP=true.");
    }
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    environment
        .variable("TACIT_CA_FILE")
        .map(TrustedCertificates::only)
        .ifPresent(builder::sslContext);
    this.http = builder.build();
    this.base = service.toString().replaceFirst("/+$", "");
    this.token = token;
    this.patience = environment.retryTime();
    this.silence = environment.stallTime();
    // A missing or malformed token is refused before any work.
    bearer();
  }

  /** Looks no name up, since the answer could change before the connection is made. */
  private static boolean isLoopback(String host) {
    return host.equalsIgnoreCase("localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }

  Reply send(Request request, Activity activity) {
    long failingSince = 0;
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      TacitException failure;
      boolean repeatable;
      long asked = 0;
      try {
        Reply reply = exchange(request, activity);
        if (reply.status < 300) {
          return reply;
        }
        failure = refusal(reply);
        repeatable =
            failure.code() == ErrorCode.BUSY
                || (failure.code() == ErrorCode.UNAVAILABLE && request.repeat == Repeat.ALWAYS);
        asked = reply.retryAfterMillis();
      } catch (IOException e) {
        activity.checkWanted();
        failure = unreachable(e);
        repeatable =
            reached
                && (request.repeat == Repeat.ALWAYS
                    || (request.repeat == Repeat.IF_UNDONE && e instanceof ConnectException));
      }
      failingSince = pause == FIRST_PAUSE_MILLIS ? System.nanoTime() : failingSince;
      Duration limit =
          request.repeat == Repeat.BRIEFLY
              ? Duration.ofSeconds(1)
              : patience.multipliedBy(failure.code() == ErrorCode.BUSY ? BUSY_FACTOR : 1);
      if (!repeatable || System.nanoTime() - failingSince >= limit.toNanos()) {
        throw failure;
      }
      // At random, so that clients that were refused together do not come back together.
      rest(asked + ThreadLocalRandom.current().nextLong(pause / 2, pause), activity);
    }
  }

  private Reply exchange(Request request, Activity activity) throws IOException {
    long bytes = request.body.contentLength();
    Transfer transfer =
        new Transfer(
            request.repeat == Repeat.BRIEFLY ? BRIEF_SILENCE : silence,
            request.work.plusSeconds(
                Math.min(LONGEST_STORING_SECONDS, bytes / STORED_BYTES_PER_SECOND)));
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(URI.create(base + "/v1" + request.path))
            .header("Authorization", bearer())
            .method(request.method, transfer.watch(request.body));
    request.headers.forEach(builder::header);
    try {
      HttpResponse<Void> response = transfer.run(http, builder.build(), request.grace, activity);
      Reply reply = new Reply(response.statusCode(), transfer.body(), response.headers());
      activity.transferred(bytes, reply.body.length);
      return reply;
    } catch (InterruptedException e) {
      throw interrupted(e);
    } finally {
      if (transfer.answered()) {
        reached = true;
      }
    }
  }

  /** The address, and who logs in there. A JWT is renewed often, so its subject stands for it. */
  String route() {
    String login = token.get().strip();
    List<String> parts = Splitter.on('.').splitToList(login);
    try {
      if (parts.size() == 3) {
        Subject subject =
            Json.read(
                Base64.getUrlDecoder().decode(parts.get(1)), Subject.class, ErrorCode.BAD_REQUEST);
        login = subject.iss + " " + subject.sub;
      }
    } catch (IllegalArgumentException | TacitException e) {
      // An ordinary token may have dots too.
    }
    return base + " " + login;
  }

  private record Subject(@Nullable String iss, @Nullable String sub) {}

  private String bearer() {
    String text = token.get().strip();
    if (!text.chars().allMatch(c -> c > ' ' && c <= '~')) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The token has a space or a character that no token has. Copy it again.");
    }
    return "Bearer " + text;
  }

  private TacitException refusal(Reply reply) {
    if (reply
        .headers
        .firstValue("Content-Type")
        .orElse("")
        .startsWith("application/problem+json")) {
      return reply.json(Problem.class).toException();
    }
    return new TacitException(
        reply.status >= 500
            ? ErrorCode.UNAVAILABLE
            : reply.status == 429 ? ErrorCode.BUSY : ErrorCode.BAD_REPLY,
        base
            + " answered with HTTP "
            + reply.status
            + " and not as Tacit does. Check the URL and its scheme, and any name in the request.");
  }

  private TacitException unreachable(IOException e) {
    if (e instanceof Transfer.Stalled) {
      return new TacitException(
          ErrorCode.UNAVAILABLE,
          "The service at "
              + base
              + " stopped answering: "
              + e.getMessage()
              + ". Check it and the network, or raise TACIT_STALL_SECONDS.",
          e);
    }
    return new TacitException(
        ErrorCode.UNAVAILABLE,
        "Cannot reach the service at "
            + base
            + " ("
            + e
            + "). "
            + (e instanceof SSLException
                ? "Check that it speaks TLS under that name, and set TACIT_CA_FILE if a private"
                    + " authority signed its certificate."
                : "Start it with `tacit serve`, or set TACIT_URL."),
        e);
  }

  private static void rest(long millis, Activity activity) {
    try {
      for (long left = millis; left > 0; left -= FIRST_PAUSE_MILLIS) {
        activity.checkWanted();
        Thread.sleep(Math.min(left, FIRST_PAUSE_MILLIS));
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static TacitException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new TacitException(ErrorCode.CANCELLED, "The request was interrupted.", e);
  }
}
