package dev.tacit.gateway.web;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Keeps other sites' pages out, also those that point their own name at the gateway's address. */
final class Origins {
  private final Set<String> hosts = new HashSet<>(List.of("localhost", "127.0.0.1", "[::1]"));

  Origins(List<String> names) {
    names.forEach(name -> hosts.add(name.toLowerCase(Locale.ROOT)));
  }

  void check(HttpServletRequest request) {
    String host = Objects.requireNonNullElse(request.getHeader("Host"), "");
    if (!hosts.contains(host.replaceFirst(":\\d+$", "").toLowerCase(Locale.ROOT))) {
      throw new TacitException(
          ErrorCode.FORBIDDEN,
          "The gateway does not answer to that name. If the name is yours, start it with --host"
              + " NAME.");
    }
    String origin = request.getHeader("Origin");
    if (origin != null && !origin.equalsIgnoreCase(request.getScheme() + "://" + host)) {
      throw new TacitException(
          ErrorCode.FORBIDDEN,
          "The gateway answers no page but its own console. Call it from your application's"
              + " server.");
    }
  }
}
