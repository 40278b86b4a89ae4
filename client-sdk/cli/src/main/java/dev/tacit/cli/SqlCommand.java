package dev.tacit.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.io.StringReader;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tacit sql}. */
@Command(
    name = "sql",
    description = "Run a statement, or with none, the ;-ended statements on standard input.")
public final class SqlCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      description = "How to print answers (default: table).")
  private Format format = Format.TABLE;

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description =
          "Fail if an answer without LIMIT has more rows (default: 1000 for a table's rows, no"
              + " limit on groups).")
  private @Nullable Long maxRows;

  @Parameters(arity = "0..1", paramLabel = "SQL")
  private @Nullable String sql;

  public SqlCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    boolean shell = sql == null && terminal.interactive();
    Consumer<Boolean> prompt =
        continued -> {
          if (shell) {
            terminal.err().print(continued ? "   ... " : "tacit> ");
            terminal.err().flush();
          }
        };
    boolean failed = false;
    try (TacitClient client = terminal.connect()) {
      if (maxRows != null) {
        client.setMaxRows(Ints.saturatedCast(maxRows));
      }
      // Ctrl-C ends the process, and closing the client cancels its query on the service.
      Thread cancel = new Thread(client::close);
      Runtime.getRuntime().addShutdownHook(cancel);
      Statements statements =
          new Statements(sql == null ? terminal.in() : new StringReader(sql), prompt);
      prompt.accept(false);
      for (Optional<String> next = statements.next(); next.isPresent(); next = statements.next()) {
        failed |= !run(client, next.get());
      }
      Runtime.getRuntime().removeShutdownHook(cancel);
    } catch (TacitException e) {
      format.print(e, terminal);
      return 1;
    } catch (CancellationException e) {
      return 1;
    }
    return failed ? 1 : 0;
  }

  private boolean run(TacitClient client, String statement) {
    try {
      QueryResult result =
          await(client.executeAsync(ChangeReport.ofStatement(terminal), statement));
      if (maxRows != null && !result.limited() && result.rows().size() > maxRows) {
        throw new TacitException(
            ErrorCode.LIMIT_EXCEEDED,
            "The answer has more than "
                + Sizes.count(maxRows, "row")
                + ". Add a LIMIT, or raise --max-rows.");
      }
      format.print(result, terminal.out());
      if (format == Format.TABLE) {
        terminal.err().println(Sizes.summary(result));
      }
      return true;
    } catch (TacitException e) {
      format.print(e, terminal);
      return false;
    }
  }

  private static QueryResult await(RunningQuery query) {
    try {
      return query.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof TacitException known
          ? known
          : new TacitException(
              ErrorCode.INTERNAL,
              "The client failed ("
                  + requireNonNull(e.getCause()).getClass().getName()
                  + "). Please report the statement's form.",
              e);
    }
  }
}
