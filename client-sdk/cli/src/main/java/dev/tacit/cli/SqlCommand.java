package dev.tacit.cli;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.io.StringReader;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tacit sql}. */
@Command(
    name = "sql",
    description =
        "Run a statement; with none, open a shell, or run the ;-ended statements that are piped"
            + " in.")
public final class SqlCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin private FormatOption output = new FormatOption();

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description =
          "Fail if an answer without LIMIT has more rows (default: 1000 for a table's rows, no"
              + " limit on groups).")
  private @Nullable Long maxRows;

  @Option(
      names = "--stream",
      description =
          "Read any number of rows, in pages of --max-rows. The service sees how many pages there"
              + " are.")
  private boolean stream;

  @Option(
      names = "--no-history",
      description = "Neither read nor write the shell's history file, as with TACIT_HISTORY=off.")
  private boolean noHistory;

  @Parameters(arity = "0..1", paramLabel = "SQL")
  private @Nullable String sql;

  public SqlCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    boolean succeeded = true;
    try (TacitClient client = terminal.connect()) {
      Session session =
          new Session(client, terminal, output.format, new Session.Rows(maxRows, stream));
      // A signal ends the process, and closing the client cancels its query on the service.
      Thread cancel = new Thread(client::close);
      Runtime.getRuntime().addShutdownHook(cancel);
      if (sql == null && terminal.interactive()) {
        new Shell(client, session, terminal, HistoryFile.open(terminal, !noHistory)).run();
      } else {
        succeeded = session.runAll(sql == null ? terminal.in() : new StringReader(sql));
      }
      Runtime.getRuntime().removeShutdownHook(cancel);
    } catch (TacitException e) {
      output.format.print(e, terminal);
      return 1;
    } catch (CancellationException e) {
      return 1;
    }
    return succeeded ? 0 : 1;
  }
}
