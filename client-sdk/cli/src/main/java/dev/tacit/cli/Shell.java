package dev.tacit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.UnpackedLibraries;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.TerminalBuilder;

/** {@code tacit sql} on a terminal. */
final class Shell {
  private static final String HELP =
      """
      A statement ends with ; and may span lines.
        \\d          list the tables
        \\d TABLE    describe a table
        \\q, Ctrl-D  leave
        Tab         complete a keyword, a table or a column
        Up, Ctrl-R  recall or search earlier statements; one that begins with a space is not kept
        Ctrl-C      cancel the running statement, or discard the one being typed\
      """;

  /** How long Tab waits for the tables before it offers only keywords. */
  private static final int PATIENCE_SECONDS = 3;

  private final TacitClient client;
  private final Session session;
  private final Terminal terminal;
  private final Optional<HistoryFile> history;
  private CompletableFuture<List<TableInfo>> tables = CompletableFuture.completedFuture(List.of());

  Shell(TacitClient client, Session session, Terminal terminal, Optional<HistoryFile> history) {
    this.history = history;
    this.client = client;
    this.session = session;
    this.terminal = terminal;
  }

  void run() throws IOException {
    try (org.jline.terminal.Terminal console =
        TerminalBuilder.builder()
            .system(true)
            // Standard output holds only answers, and may be a file.
            .systemOutput(TerminalBuilder.SystemOutput.SysErr)
            .encoding(UTF_8)
            // The probe for it would swallow what is typed ahead.
            .graphemeCluster(false)
            .dumb(true)
            .build()) {
      UnpackedLibraries.unlink();
      console.handle(Signal.INT, signal -> session.interrupt());
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(console)
              .appName("tacit")
              .parser(new ShellParser())
              .completer(new Completions(this::knownTables))
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "   ... ")
              // It would rewrite the ! and \ of SQL.
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.CASE_INSENSITIVE, true)
              .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
              .option(LineReader.Option.INSERT_TAB, true)
              .build();
      // JLine gets no file, since it would write the constants to it.
      history.ifPresent(file -> file.earlier().forEach(reader.getHistory()::add));
      terminal
          .err()
          .println(
              "End a statement with ; and type \\? for help. "
                  + history
                      .map(file -> "History is kept, without constants, in " + file.path)
                      .orElse("History is off."));
      boolean staying = true;
      while (staying) {
        refreshTables();
        staying = serve(reader);
      }
    }
  }

  /** Reads and answers one input, and returns false if that was the last. */
  private boolean serve(LineReader reader) throws IOException {
    String input;
    try {
      input =
          reader.readLine(
              switch (client.transactionStatus()) {
                case NONE -> "tacit> ";
                case OPEN -> "tacit*> ";
                case FAILED -> "tacit!> ";
              });
    } catch (UserInterruptException e) {
      return true;
    } catch (EndOfFileException e) {
      return false;
    }
    session.resume();
    Optional<List<String>> command = ShellParser.command(input);
    if (command.isEmpty()) {
      if (session.runAll(new StringReader(input))) {
        history.ifPresent(file -> file.add(input));
      }
      return true;
    }
    List<String> words = command.get();
    switch (words.get(0)) {
      case "\\q", "quit", "exit" -> {
        return false;
      }
      case "\\d", "\\dt" ->
          session.withTables(
              (all, format) -> {
                if (words.size() == 1) {
                  all.list(format, terminal);
                } else {
                  all.describe(words.get(1), format, terminal);
                }
              });
      default -> terminal.err().println(HELP);
    }
    return true;
  }

  /** At each prompt and not at Tab, so that the service sees nothing of the typing. */
  private void refreshTables() {

    if (tables.isDone()) {
      tables =
          CompletableFuture.supplyAsync(client.newSession()::tables)
              .exceptionally(failure -> List.of());
    }
  }

  private List<TableInfo> knownTables() {
    return tables.copy().completeOnTimeout(List.of(), PATIENCE_SECONDS, TimeUnit.SECONDS).join();
  }
}
