package dev.tacit.distribution.privacy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.distribution.harness.WireRecorder.Exchange;
import dev.tacit.protocol.wire.Bundle;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What the service sees of requests on encrypted tables, with the random parts blanked. */
final class Traffic {
  private static final Pattern RANDOM =
      Pattern.compile(
          "[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<=crc32c=)\\d+|(?<=\"(version|base|staged|t)\":)\\d+|\"(?=[^\"]{500})[^\"]*\"");

  private Traffic() {}

  /**
   * Evaluation keys are left out: they follow from the circuits, and are uploaded only once. So are
   * the renewals of a turn, which follow the clock.
   */
  static List<String> of(List<Exchange> exchanges) {
    Set<String> turns = new HashSet<>();
    return exchanges.stream()
        .filter(exchange -> !exchange.line().contains("/v1/keys"))
        .filter(
            exchange -> !exchange.line().startsWith("PUT /v1/turns") || turns.add(exchange.line()))
        .map(
            exchange ->
                "%s %s -> %d %s"
                    .formatted(
                        exchange.line(),
                        request(exchange),
                        exchange.status(),
                        visible(exchange.response())))
        .map(line -> RANDOM.matcher(line).replaceAll("_"))
        .toList();
  }

  private static String request(Exchange exchange) {
    String body = exchange.request();
    return exchange.line().matches("POST /v1/queries/(scans|fetches).*")
        ? body.length() + new String(Bundle.read(body.getBytes(ISO_8859_1)).get(0), UTF_8)
        : visible(body);
  }

  /** JSON as it is, and the rest by its size. Sealed bytes may start with a brace too. */
  private static String visible(String body) {
    return body.startsWith("{\"") && body.endsWith("}") ? body : "" + body.length();
  }
}
