package dev.tacit.bench;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** {@code tacit gateway} in a process of its own, with one user who may write. */
final class GatewayProcess implements AutoCloseable {
  /** For pgJDBC, with that user's token. */
  final String url;

  private final Process process;

  GatewayProcess(Map<String, String> variables) throws IOException {
    String tacit = Checkout.LAUNCHER.toString();
    String token =
        Programs.output(List.of(tacit, "gateway", "user", "add", "writer", "--writer"), variables)
            .get(0);
    ProcessBuilder builder =
        new ProcessBuilder(tacit, "gateway", "--port", "0", "--postgres-port", "0");
    builder.environment().putAll(variables);
    process = builder.redirectErrorStream(true).start();
    url =
        "jdbc:postgresql://127.0.0.1:%s/tacit?user=writer&password=%s"
            .formatted(Programs.awaitLine(process, "clients on port (\\d+)"), token);
  }

  @Override
  public void close() {
    process.toHandle().destroy();
    process.onExit().join();
  }
}
