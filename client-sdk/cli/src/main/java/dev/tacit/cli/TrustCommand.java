package dev.tacit.cli;

import dev.tacit.sdk.TacitClient;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code tacit trust}. */
@Command(
    name = "trust",
    description = "Accept a table as it is now, after a restore or a corrupt reply.")
public final class TrustCommand implements Runnable {
  private final Terminal terminal;

  @Parameters(paramLabel = "TABLE", arity = "1..*", description = "Its views are accepted with it.")
  private List<String> tables = List.of();

  public TrustCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (TacitClient client = terminal.connect()) {
      for (String table : tables) {
        client.trust(table);
        terminal.out().println("Trusted " + table);
      }
    }
  }
}
