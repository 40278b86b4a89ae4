package dev.tacit.cli;

import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.sdk.TacitClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --max-read} and {@code --gate}, which bear on a query's paths. */
final class PathFlags {
  @Option(
      names = "--max-read",
      paramLabel = "MB",
      description =
          "The most that a query may download of an encrypted table's whole columns, for work that"
              + " the server cannot do (default: TACIT_MAX_READ, or 64). 0 forbids that.")
  private @Nullable String megabytes;

  @Option(
      names = "--gate",
      description = "Have the server decide HAVING and PREDICT where it can, whatever that costs.")
  private boolean gate;

  TacitClient connect(Terminal terminal) {
    ReadLimit limit = megabytes == null ? null : ReadLimit.parse(megabytes);
    TacitClient client = terminal.connect().withGate(gate);
    return limit == null ? client : client.withMaxRead(limit.megabytes());
  }
}
