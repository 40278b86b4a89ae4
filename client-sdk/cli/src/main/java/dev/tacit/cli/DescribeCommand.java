package dev.tacit.cli;

import dev.tacit.sdk.TacitClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tacit describe}. */
@Command(name = "describe", description = "Show a table's columns, and its policy or its key.")
public final class DescribeCommand implements Runnable {
  private final Terminal terminal;

  @Mixin private FormatOption output = new FormatOption();

  @Parameters(paramLabel = "TABLE")
  private String table = "";

  public DescribeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (TacitClient client = terminal.connect()) {
      Tables.of(client).describe(table, output.format, terminal);
    }
  }
}
