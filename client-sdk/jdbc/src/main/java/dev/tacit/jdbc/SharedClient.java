package dev.tacit.jdbc;

import dev.tacit.sdk.TacitClient;
import java.util.HashMap;
import java.util.Map;

/**
 * The one client of all open connections with equal variables, since its keys and plans are heavy.
 * It closes with the last of them.
 */
final class SharedClient {
  private static final Map<Map<String, String>, SharedClient> OPEN = new HashMap<>();

  final TacitClient client;
  private final Map<String, String> variables;
  private int connections;

  private SharedClient(Map<String, String> variables) {
    this.variables = variables;
    this.client = TacitClient.connect(variables);
  }

  static SharedClient acquire(Map<String, String> variables) {
    synchronized (OPEN) {
      SharedClient shared = OPEN.computeIfAbsent(variables, SharedClient::new);
      shared.connections++;
      return shared;
    }
  }

  void release() {
    synchronized (OPEN) {
      if (--connections > 0) {
        return;
      }
      OPEN.remove(variables);
    }
    client.close();
  }
}
