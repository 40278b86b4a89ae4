package dev.tacit.sdk.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.KeyList;
import dev.tacit.protocol.wire.LoadReceipt;
import dev.tacit.protocol.wire.Problem;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.sdk.query.Activity;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The service's REST routes. */
public final class Api {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration REPLY_TIMEOUT = Duration.ofMinutes(30);
  private static final int MAX_REPLY_BYTES = (int) (Limits.SEALED_BYTES + Limits.REPLY_BYTES);

  /** How long the service holds a request before it reports progress; a cancel waits no longer. */
  private static final int WAIT_MILLIS = 1000;

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(CONNECT_TIMEOUT)
          .build();
  private final String base;
  private final String token;

  static final class Reply {
    final int status;
    final byte[] body;

    Reply(int status, byte[] body) {
      this.status = status;
      this.body = body;
    }

    <T> T json(Class<T> type) {
      return Json.read(body, type, ErrorCode.BAD_REPLY);
    }
  }

  public Api(URI service, String token) {
    if (service.getHost() == null
        || !List.of("http", "https").contains(String.valueOf(service.getScheme()))) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The service's address is not an HTTP URL. Give one like http://127.0.0.1:8080.");
    }
    if (!token.chars().allMatch(c -> c > ' ' && c <= '~')) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The token has a space or a character that no token has. Copy it again from the service's"
              + " admin.token.");
    }
    this.base = service.toString().replaceFirst("/+$", "");
    this.token = token;
  }

  public Snapshot tables(Activity activity) {
    return send("GET", "/tables", activity).json(Snapshot.class);
  }

  public LoadReceipt load(
      String table, LoadMode mode, @Nullable String batchId, Policy policy, Path parquet)
      throws IOException {
    String path =
        "/tables/"
            + encode(table)
            + "?mode="
            + mode
            + (batchId == null ? "" : "&batchId=" + encode(batchId))
            + (policy.aggregatesOnly() ? "&aggregatesOnly=true" : "")
            + policy.unpublished().stream()
                .map(name -> "&unpublished=" + encode(name))
                .collect(Collectors.joining());
    return send(
            "PUT",
            path,
            "application/vnd.apache.parquet",
            BodyPublishers.ofFile(parquet),
            new Activity())
        .json(LoadReceipt.class);
  }

  public TableInfo setPolicy(String table, long version, Policy policy) {
    return send(
            "PUT",
            "/tables/" + encode(table) + "/policy?version=" + version,
            "application/json",
            BodyPublishers.ofByteArray(Json.write(policy)),
            new Activity())
        .json(TableInfo.class);
  }

  public void drop(String table) {
    send("DELETE", "/tables/" + encode(table), new Activity());
  }

  Plan plan(PlanRequest request, Activity activity) {
    return post("/plans", request, activity).json(Plan.class);
  }

  Reply post(String path, Object json, Activity activity) {
    return send(
        "POST", path, "application/json", BodyPublishers.ofByteArray(Json.write(json)), activity);
  }

  List<KeyPurpose> keys(Ring ring, String keyId, Activity activity) {
    return send("GET", "/keys/" + ring.name() + "/" + keyId, activity).json(KeyList.class).keys();
  }

  void upload(Ring ring, String keyId, KeyPurpose purpose, byte[] key, Activity activity) {
    send(
        "PUT",
        "/keys/" + ring.name() + "/" + keyId + "/" + purpose,
        "application/octet-stream",
        BodyPublishers.ofByteArray(key),
        activity);
  }

  /** Submits a round and waits for its result. If the caller gives up, the service is told. */
  byte[] submit(String path, byte[] inputs, Activity activity) {
    Reply first =
        send(
            "POST",
            path + "&wait=" + WAIT_MILLIS,
            Bundle.MEDIA_TYPE,
            BodyPublishers.ofByteArray(inputs),
            activity);
    if (first.status != 202) {
      return first.body;
    }
    QueryStatus status = first.json(QueryStatus.class);
    String query = "/queries/" + encode(status.id());
    try {
      while (status.state() == QueryStatus.State.QUEUED
          || status.state() == QueryStatus.State.RUNNING) {
        activity.advanced(status.progress());
        activity.checkWanted();
        status = send("GET", query + "?wait=" + WAIT_MILLIS, activity).json(QueryStatus.class);
      }
    } catch (TacitException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        cancel(query, activity);
      }
      throw e;
    }
    return send("GET", query + "/result", activity).body;
  }

  /** Deletes something, even on an interrupted thread. */
  void cancel(String query, Activity activity) {
    boolean interrupted = Thread.interrupted();
    try {
      send("DELETE", query, activity);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  Reply send(String method, String path, Activity activity) {
    return send(method, path, null, BodyPublishers.noBody(), activity);
  }

  Reply send(
      String method, String path, @Nullable String type, BodyPublisher body, Activity activity) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + "/v1" + path))
            .timeout(REPLY_TIMEOUT)
            .header("Authorization", "Bearer " + token)
            .method(method, body);
    try {
      HttpResponse<InputStream> response =
          http.send(
              (type == null ? request : request.header("Content-Type", type)).build(),
              HttpResponse.BodyHandlers.ofInputStream());
      try (InputStream stream = response.body()) {
        Reply reply = new Reply(response.statusCode(), stream.readNBytes(MAX_REPLY_BYTES));
        activity.transferred(body.contentLength(), reply.body.length);
        if (reply.status < 300) {
          return reply;
        }
        if (response
            .headers()
            .firstValue("Content-Type")
            .orElse("")
            .startsWith("application/problem+json")) {
          throw reply.json(Problem.class).toException();
        }
        throw new TacitException(
            reply.status >= 500 ? ErrorCode.UNAVAILABLE : ErrorCode.BAD_REPLY,
            base
                + " answered with HTTP "
                + reply.status
                + " and not as Tacit does. Check the URL, and any name in the request.");
      }
    } catch (IOException e) {
      activity.checkWanted();
      throw new TacitException(
          ErrorCode.UNAVAILABLE,
          "Cannot reach the service at "
              + base
              + " ("
              + e
              + "). Start it with `tacit serve`, or set TACIT_URL.",
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TacitException(ErrorCode.CANCELLED, "The request was interrupted.", e);
    }
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
