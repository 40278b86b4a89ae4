package dev.tacit.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.OutOfMemory;
import dev.tacit.protocol.error.SettingOffer;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.Row;
import dev.tacit.sdk.RowStream;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.StatementKind;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Runs statements one after another, and prints their progress, answers and errors. */
final class Session {
  private static final long TICK_MILLIS = 100;

  /** A quicker statement shows no progress. */
  private static final double QUIET_SECONDS = 0.5;

  private final TacitClient client;
  private final Terminal terminal;
  private final Format format;
  private final @Nullable Long maxRows;
  private final Mode mode;
  private volatile boolean interrupted;

  /** How queries run. Other statements run alike in each. */
  enum Mode {
    PLAIN,
    STREAMED,
    VERIFIED
  }

  Session(TacitClient client, Terminal terminal, Format format, @Nullable Long maxRows, Mode mode) {
    this.client = client;
    this.terminal = terminal;
    this.format = format;
    this.maxRows = maxRows;
    this.mode = mode;
    if (maxRows != null) {
      client.setMaxRows(Ints.saturatedCast(maxRows));
    }
  }

  /** Cancels what is running and skips what would follow, until {@link #resume}. */
  void interrupt() {
    interrupted = true;
  }

  void resume() {
    interrupted = false;
  }

  /** Runs each statement as it arrives, and returns whether all succeeded. */
  boolean runAll(Reader in) throws IOException {
    boolean succeeded = true;
    while (!interrupted) {
      Optional<String> statement;
      try {
        statement = Statements.next(in);
      } catch (TacitException e) {
        // Its end is not in sight, so nothing after it can run.
        format.print(e, terminal);
        return false;
      }
      if (statement.isEmpty()) {
        return succeeded;
      }
      String sql = statement.get();
      succeeded &=
          (mode == Mode.STREAMED && StatementKind.of(sql) == StatementKind.QUERY)
              ? stream(sql)
              : attempt(() -> run(sql));
    }
    return false;
  }

  /** Prints something about the tables, or why they cannot be had. */
  void withTables(BiConsumer<Tables, Format> print) {
    attempt(
        () ->
            print.accept(
                await(CompletableFuture.supplyAsync(() -> Tables.of(client)), () -> 0, () -> false),
                format));
  }

  private boolean attempt(Runnable work) {
    try {
      work.run();
      return true;
    } catch (TacitException e) {
      format.print(e, terminal);
      return false;
    } catch (OutOfMemoryError e) {
      format.print(OutOfMemory.refusal(), terminal);
      return false;
    }
  }

  private void run(String statement) {
    ChangeReport report = ChangeReport.ofStatement(terminal);
    RunningQuery running =
        mode == Mode.VERIFIED && StatementKind.of(statement) == StatementKind.QUERY
            ? client.verifyAsync(statement)
            : client.executeAsync(report, statement);
    QueryResult result = await(running, running::progress, report::isUploading);
    if (maxRows != null && !result.limited() && result.rows().size() > maxRows) {
      throw new TacitException(
              ErrorCode.LIMIT_EXCEEDED,
              "The answer has more than " + Sizes.count(maxRows, "row") + ". Add a LIMIT.")
          .offering(List.of(SettingOffer.RAISE_ROW_CAP, SettingOffer.STREAM));
    }
    format.print(result, terminal.data());
    summarize(result.rows().size(), result.stats());
  }

  private void summarize(long rows, QueryResult.Stats stats) {
    stats.notes().forEach(note -> terminal.err().println("note: " + note));
    if (format == Format.TABLE || terminal.interactive()) {
      terminal.err().println(Sizes.summary(rows, stats));
    }
  }

  /** Prints each page as it comes, and returns whether the answer is whole. */
  private boolean stream(String query) {
    Format.Printer printer = null;
    long count = 0;
    try (RowStream rows = client.stream(query)) {
      List<Row> page = nextPage(rows, count);
      printer = format.printer(rows.columns(), terminal.data());
      for (; !page.isEmpty(); page = nextPage(rows, count)) {
        printer.add(page.stream().map(Row::values).toList());
        count += page.size();
        // Whoever read the output has gone, as `head` does.
        if (terminal.data().checkError()) {
          return false;
        }
      }
      printer.end(rows.stats());
      summarize(count, rows.stats());
      return true;
    } catch (TacitException | OutOfMemoryError e) {
      TacitException failure = e instanceof TacitException known ? known : OutOfMemory.refusal();
      if (printer == null || !printer.endIn(failure)) {
        format.print(failure, terminal);
      }
      return false;
    }
  }

  private List<Row> nextPage(RowStream rows, long count) {
    try {
      while (!interrupted && !rows.await(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
        double seconds = rows.stats().seconds();
        if (terminal.interactive() && seconds >= QUIET_SECONDS) {
          terminal
              .status()
              .show(
                  String.format(
                      Locale.ROOT,
                      "%s  %.1f s  Ctrl-C cancels",
                      Sizes.count(count, "row"),
                      seconds));
        }
      }
      if (interrupted) {
        rows.close();
      }
      return rows.nextPage();
    } finally {
      terminal.status().clear();
    }
  }

  private <T> T await(CompletableFuture<T> work, DoubleSupplier progress, BooleanSupplier drawn) {
    long started = System.nanoTime();
    try {
      while (!finishes(work)) {
        if (interrupted && work.cancel(true)) {
          // This covers the echo of Ctrl-C.
          terminal.status().show("Cancelling");
          throw new TacitException(
              ErrorCode.CANCELLED,
              "The statement was cancelled. A change is made whole or not at all.");
        }
        double seconds = (System.nanoTime() - started) / 1e9;
        if (terminal.interactive() && seconds >= QUIET_SECONDS && !drawn.getAsBoolean()) {
          draw(progress.getAsDouble(), seconds);
        }
      }
      return work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof TacitException known
          ? known
          : new TacitException(
              ErrorCode.INTERNAL,
              "The client failed ("
                  + requireNonNull(e.getCause()).getClass().getName()
                  + "). Please report the statement's form.",
              e);
    } finally {
      terminal.status().clear();
    }
  }

  /** Waits for a tick at most. */
  private static boolean finishes(CompletableFuture<?> work) {
    try {
      work.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      work.cancel(true);
    } catch (ExecutionException | TimeoutException e) {
      return work.isDone();
    }
    return true;
  }

  private void draw(double progress, double seconds) {
    // The service reports it, and may report anything.
    double share = progress > 0 ? Math.min(progress, 1) : 0;
    terminal
        .status()
        .show(
            String.format(
                Locale.ROOT,
                "%s %3d%%  %.1f s  Ctrl-C cancels",
                StatusLine.bar((int) (share * StatusLine.BAR)),
                (int) (share * 100),
                seconds));
  }
}
