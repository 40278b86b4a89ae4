package dev.tacit.distribution.harness;

import static dev.tacit.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.QueryStatus;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.TacitClient;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The bodies of a short and a long scan of an encrypted table {@code e}, whose keys the service
 * holds.
 */
public record Scans(WireRecorder.Exchange brief, String lengthy) {
  public static Scans of(LiveService live) throws Exception {
    live.client.loadEncrypted(
        "e",
        live.file(
            IntStream.range(0, 512)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining("\n", "x\n", "\n"))),
        Loads.roles("x", "x").depth(4));
    try (WireRecorder wire = new WireRecorder(live.service.uri());
        TacitClient client = live.connect(wire.uri()).withMaxRead(0)) {
      client.query("SELECT COUNT(*) FROM e WHERE x > 1");
      WireRecorder.Exchange brief = scan(wire.drain()).orElseThrow();
      wire.waitMillis = 0;
      wire.loseReply = path -> path.contains("/scans");
      RunningQuery query = client.queryAsync("SELECT x, SUM(x) FROM e WHERE x > 1 GROUP BY x");

      eventually("the scan is sent", query::isDone);

      WireRecorder.Exchange lengthy = scan(wire.drain()).orElseThrow();
      live.rest(live.token)
          .send(
              "DELETE /v1/queries/"
                  + Json.read(
                          lengthy.response().getBytes(UTF_8),
                          QueryStatus.class,
                          ErrorCode.BAD_REPLY)
                      .id());
      return new Scans(brief, lengthy.request());
    }
  }

  private static Optional<WireRecorder.Exchange> scan(List<WireRecorder.Exchange> exchanges) {
    return exchanges.stream().filter(exchange -> exchange.line().contains("/scans")).findFirst();
  }
}
