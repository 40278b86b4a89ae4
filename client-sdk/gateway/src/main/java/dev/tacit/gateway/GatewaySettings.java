package dev.tacit.gateway;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a gateway runs. A port of 0 picks a free one.
 *
 * @param variables those of a client: the service, its token and the keyring
 * @param postgresPort null to leave that protocol off
 * @param hosts the names that requests may use for the gateway, besides loopback's and its address
 */
public record GatewaySettings(
    Map<String, String> variables,
    String address,
    int port,
    @Nullable Integer postgresPort,
    List<String> hosts,
    @Nullable Tls tls,
    Path users,
    Path auditLog) {
  /** PEM files. */
  public record Tls(Path certificate, Path key) {}

  @Override
  public String toString() {
    return "GatewaySettings[" + address + "]";
  }
}
