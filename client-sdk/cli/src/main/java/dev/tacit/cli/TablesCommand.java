package dev.tacit.cli;

import dev.tacit.sdk.TacitClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tacit tables}. */
@Command(name = "tables", description = "List the tables that you may query.")
public final class TablesCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private FormatOption output = new FormatOption();

  public TablesCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (TacitClient client = terminal.connect()) {
      Tables.of(client).list(output.format, terminal);
    }
  }
}
