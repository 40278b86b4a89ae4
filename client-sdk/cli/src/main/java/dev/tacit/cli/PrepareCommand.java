package dev.tacit.cli;

import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.TacitClient;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tacit prepare}. */
@Command(
    name = "prepare",
    description = "Upload a query's keys and build its cubes, so that its first run is quick.")
public final class PrepareCommand implements Runnable {
  private final Terminal terminal;

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The cap on a table's rows that the query will run with (default: 1000).")
  private @Nullable Integer maxRows;

  @Mixin private ReadOption reads = new ReadOption();

  @Parameters(paramLabel = "SQL", description = "With any constants; later ones may differ.")
  private String sql = "";

  public PrepareCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    long started = System.nanoTime();
    try (TacitClient client = reads.connect(terminal)) {
      if (maxRows != null) {
        client.setMaxRows(maxRows);
      }
      Explanation prepared = client.prepare(sql);
      terminal
          .out()
          .printf(
              Locale.ROOT,
              "Prepared %s in %.2f s; the service has its %s of keys%n",
              Sizes.count(prepared.steps().size(), "step"),
              (System.nanoTime() - started) / 1e9,
              Sizes.bytes(prepared.keyBytes()));
    }
  }
}
