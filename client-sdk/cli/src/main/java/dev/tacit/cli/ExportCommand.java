package dev.tacit.cli;

import dev.tacit.sdk.TacitClient;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tacit export}. */
@Command(
    name = "export",
    description = "Write a whole table or view to a CSV or Parquet file, unencrypted.")
public final class ExportCommand implements Runnable {
  private final Terminal terminal;

  @Option(names = "--replace", description = "Overwrite the file if it exists.")
  private boolean replace;

  @Parameters(index = "0", paramLabel = "TABLE")
  private String table = "";

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description =
          "A name that ends in .parquet, which keeps the types, or in .csv; or - for CSV on"
              + " standard output.")
  private Path file = Path.of("");

  public ExportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (TacitClient client = terminal.connect()) {
      // Ctrl-C ends the process, and closing the client removes the partial file.
      Thread cancel = new Thread(client::close);
      Runtime.getRuntime().addShutdownHook(cancel);
      if (file.toString().equals("-")) {
        client.exportCsv(table, terminal.data());
      } else {
        long rows = replace ? client.exportReplacing(table, file) : client.export(table, file);
        terminal.out().println("Exported " + Sizes.count(rows, "row") + " to " + file);
      }
      Runtime.getRuntime().removeShutdownHook(cancel);
    }
  }
}
