package dev.tacit.distribution.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.protocol.encrypted.Opened;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.QueryStatus;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A hand-made client. Bodies are ISO 8859-1, a character for each byte. */
public record Rest(URI service, String token) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public HttpResponse<String> send(String line) {
    return send(line, "");
  }

  /** A line is a method and a path; headers are names and values in turn. */
  public HttpResponse<String> send(String line, String body, String... headers) {
    String[] parts = line.split(" ", 2);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(service.resolve(parts[1]))
            .header(
                "Content-Type",
                line.contains("/plans") || line.contains("/policy")
                    ? "application/json"
                    : "application/octet-stream")
            .method(parts[0], HttpRequest.BodyPublishers.ofString(body, ISO_8859_1));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString(ISO_8859_1)).join();
  }

  public <T> T json(Class<T> type, String line, String body, String... headers) {
    HttpResponse<String> response = send(line, body, headers);
    assertThat(response.statusCode()).as(response.body()).isLessThan(300);
    return Json.read(response.body().getBytes(ISO_8859_1), type, ErrorCode.BAD_REPLY);
  }

  /** Opens a reader on a table's current version. */
  public String reader(String table) {
    return json(
            Opened.class,
            "POST /v1/readers",
            "{\"tables\":{\""
                + table
                + "\":"
                + json(TableInfo.class, "GET /v1/tables/" + table, "").version()
                + "}}")
        .id();
  }

  /** Queues a scan, and returns the job's id. */
  public String queue(String reader, String scan, String parameters, String... headers) {
    return json(
            QueryStatus.class,
            "POST /v1/queries/scans?wait=0&reader=" + reader + parameters,
            scan,
            headers)
        .id();
  }

  public QueryStatus status(String job, int waitMillis) {
    return json(QueryStatus.class, "GET /v1/queries/" + job + "?wait=" + waitMillis, "");
  }

  public static void assertProblem(HttpResponse<String> response, int status, ErrorCode code) {
    assertThat(response.statusCode())
        .as(response.request() + " " + response.body())
        .isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type")).hasValue("application/problem+json");
    assertThat(response.body())
        .contains("\"code\":\"" + code + "\"", "\"status\":" + status, "\"detail\":", "\"title\":");
  }
}
