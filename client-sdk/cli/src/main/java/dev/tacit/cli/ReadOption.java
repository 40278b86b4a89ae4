package dev.tacit.cli;

import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.sdk.TacitClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --max-read}. */
final class ReadOption {
  @Option(
      names = "--max-read",
      paramLabel = "MB",
      description =
          "The most that a query may download of an encrypted table's whole columns, for work that"
              + " the server cannot do (default: TACIT_MAX_READ, or 64). 0 forbids that.")
  private @Nullable String megabytes;

  TacitClient connect(Terminal terminal) {
    if (megabytes == null) {
      return terminal.connect();
    }
    ReadLimit limit = ReadLimit.parse(megabytes);
    return terminal.connect().withMaxRead(limit.megabytes());
  }
}
