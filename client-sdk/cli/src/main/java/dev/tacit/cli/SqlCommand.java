package dev.tacit.cli;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.TacitClient;
import dev.tacit.sdk.TransactionStatus;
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
          "Fail if an answer without LIMIT has more rows (default: 1000 for the rows that the"
              + " server picks from a table, and no limit on groups or reads).")
  private @Nullable Long maxRows;

  @Mixin private PathFlags paths = new PathFlags();

  @Option(
      names = "--verify",
      description =
          "Also compute each query's answer from the sealed columns, whatever their size, and fail"
              + " if the two differ.")
  private boolean verify;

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
    try (TacitClient client = paths.connect(terminal)) {
      Session session = new Session(client, terminal, output.format, maxRows, mode());
      // A signal ends the process, and closing the client cancels its query on the service.
      Thread cancel = new Thread(client::close);
      Runtime.getRuntime().addShutdownHook(cancel);
      if (sql == null && terminal.interactive()) {
        new Shell(client, session, terminal, HistoryFile.open(terminal, !noHistory)).run();
      } else {
        succeeded = session.runAll(sql == null ? terminal.in() : new StringReader(sql));
      }
      Runtime.getRuntime().removeShutdownHook(cancel);
      if (client.transactionStatus() != TransactionStatus.NONE) {
        throw new TacitException(
            ErrorCode.BAD_REQUEST,
            "The input ended within a transaction, so that is rolled back. End it with COMMIT.");
      }
    } catch (TacitException e) {
      output.format.print(e, terminal);
      return 1;
    } catch (CancellationException e) {
      return 1;
    }
    return succeeded ? 0 : 1;
  }

  private Session.Mode mode() {
    if (verify && stream) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "Only a whole answer can be verified. Leave out --stream or --verify.");
    }
    return verify ? Session.Mode.VERIFIED : stream ? Session.Mode.STREAMED : Session.Mode.PLAIN;
  }
}
