package dev.tacit.cli;

import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.TacitClient;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tacit drop}. */
@Command(name = "drop", description = "Remove a table or a view for good, with its grants.")
public final class DropCommand implements Runnable {
  private final Terminal terminal;

  @Option(names = "--if-exists", description = "Succeed if there is no such table.")
  private boolean ifExists;

  @Parameters(paramLabel = "TABLE")
  private String table = "";

  public DropCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (TacitClient client = terminal.connect()) {
      Optional<TableInfo> found = Tables.of(client).find(table);
      if (found.isPresent()) {
        client.drop(table);
        terminal.out().println("Dropped " + found.get().name());
      } else if (ifExists) {
        terminal.out().println("There is no table " + table + "; nothing was dropped");
      } else {
        throw Tables.unknown(table);
      }
    }
  }
}
