package dev.tacit.jdbc;

import java.util.HashMap;
import java.util.Map;
import dev.tacit.sdk.TacitClient;
/**
 * The one client of all open connections with equal settings, since its keys and plans are heavy.
 * It closes with the last of them.
 */
final class SharedClient {
  private static final Map<Settings, SharedClient> OPEN = new HashMap<>();

  final TacitClient client;
  private final Settings settings;
  private int connections;

  private SharedClient(Settings settings) {
    this.settings = settings;
    this.client = TacitClient.connect(settings.variables());
    if (settings.maxRows() != null) {
      client.setMaxRows(settings.maxRows());
    }
  }

  static SharedClient acquire(Settings settings) {
    synchronized (OPEN) {
      SharedClient shared = OPEN.computeIfAbsent(settings, SharedClient::new);
      shared.connections++;
      return shared;
    }
  }

  void release() {
    synchronized (OPEN) {
      if (--connections > 0) {
        return;
      }
      OPEN.remove(settings);
    }
    client.close();
  }
}
