package dev.tacit.gateway.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.tacit.gateway.user.Awaited;
import dev.tacit.gateway.user.Caller;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.StatementKind;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A request from a known user. */
record Call(Caller caller, HttpServletRequest request) {
  private static final int WATCH_MILLIS = 200;

  /** Cancels a query whose client has gone. A change goes on, as its client may count on it. */
  void waitFor(Awaited work) {
    while (work.kind() == StatementKind.QUERY && !work.await(WATCH_MILLIS)) {
      if (ClosedConnections.isClosed(request)) {
        work.cancel();
      }
    }
  }

  /** In order. The servlet's own parameters would take in a body that curl calls a form. */
  List<Map.Entry<String, String>> options() {
    String query = Objects.requireNonNullElse(request.getQueryString(), "");
    try {
      return Splitter.on('&')
          .omitEmptyStrings()
          .splitToStream(query)
          .map(pair -> pair.split("=", 2))
          .map(
              pair ->
                  Map.entry(
                      URLDecoder.decode(pair[0], UTF_8),
                      pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8)))
          .toList();
    } catch (IllegalArgumentException e) {
      throw refusal("The URL has a stray %. Write it as %25.");
    }
  }

  /** The value of the route's only option. */
  Optional<String> only(String name, String pattern, String hint) {
    List<Map.Entry<String, String>> options = options();
    if (!options.stream()
        .allMatch(option -> option.getKey().equals(name) && option.getValue().matches(pattern))) {
      throw refusal("This route has one option. Give " + name + "=" + hint + ", or none.");
    }
    return options.stream().map(Map.Entry::getValue).findFirst();
  }

  static TacitException refusal(String message) {
    return new TacitException(ErrorCode.BAD_REQUEST, message);
  }
}
