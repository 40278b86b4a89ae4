package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.reference.Expected;
import dev.tacit.reference.Suite;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.DoubleStream;

/** Runs queries that others wrote on public tables, and compares with PostgreSQL's answers. */
public final class SuitesBenchmark {
  private static final int SLOW_SECONDS = 60;
  private static final String POSTGRES = "TACIT_BENCH_POSTGRES";

  /**
   * How many may be refused or slow, by suite. PostgreSQL's own tests have much that Tacit lacks.
   */
  private static final Map<String, Integer> SPARED =
      Map.of("tpcds", 9, "regress", Integer.MAX_VALUE);

  private enum Outcome {
    EXACT,
    REFUSED,
    WRONG,
    SLOW
  }

  private record Run(Outcome outcome, double seconds) {}

  private record Result(String suite, List<Run> runs) {
    int count(Outcome outcome) {
      return (int) runs.stream().filter(run -> run.outcome == outcome).count();
    }

    DoubleStream exactSeconds() {
      return runs.stream().filter(run -> run.outcome == Outcome.EXACT).mapToDouble(Run::seconds);
    }
  }

  private SuitesBenchmark() {}

  public static void main(String[] args) throws IOException, SQLException, InterruptedException {
    List<Suite> suites = new ArrayList<>();
    for (String folder : args) {
      if (Files.isDirectory(Path.of(folder))) {
        suites.addAll(Suite.in(Path.of(folder), SuitesBenchmark::postgres));
      }
    }
    if (suites.isEmpty()) {
      System.err.println(
          "Give a folder that has tables and queries.jsonl, or folders that do: bench/run suites"
              + " FOLDER");
      System.exit(2);
    }
    List<Result> results = new ArrayList<>();
    try (Scratch scratch = new Scratch();
        ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch.directory());
        TacitClient client = service.connect("analyst")) {
      for (Suite suite : suites) {
        suite.tables().forEach(client::loadPublic);
        List<Run> runs = new ArrayList<>();
        for (Expected query : suite.queries()) {
          runs.add(run(suite, query, client));
        }
        results.add(new Result(suite.name(), runs));
        suite.tables().keySet().forEach(client::drop);
      }
    }
    System.exit(report(results));
  }

  private static String postgres() {
    String url = System.getenv(POSTGRES);
    if (url == null) {
      System.err.println(
          "queries.sql has no answers. Set " + POSTGRES + " to a PostgreSQL's JDBC URL.");
      System.exit(2);
    }
    return requireNonNull(url);
  }

  private static Run run(Suite suite, Expected query, TacitClient client)
      throws InterruptedException {
    long start = System.nanoTime();
    RunningQuery running = client.queryAsync(query.sql());
    Outcome outcome;
    String cause = "";
    try {
      outcome =
          query.matches(running.get(SLOW_SECONDS, TimeUnit.SECONDS).rows())
              ? Outcome.EXACT
              : Outcome.WRONG;
    } catch (TimeoutException e) {
      running.cancel(true);
      outcome = Outcome.SLOW;
    } catch (ExecutionException e) {
      // A crash is no refusal.
      boolean refused =
          e.getCause() instanceof TacitException known && known.code() != ErrorCode.INTERNAL;
      outcome = refused ? Outcome.REFUSED : Outcome.WRONG;
      cause = String.valueOf(e.getCause());
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    System.err.printf(
        Locale.ROOT,
        "%s %s: %s after %.1f s %s%n",
        suite.name(),
        query.name(),
        outcome,
        seconds,
        cause);
    return new Run(outcome, seconds);
  }

  private static int report(List<Result> results) {
    System.out.println(
        new Table<>(
                "\nFirst runs, under real encryption. Slow is over " + SLOW_SECONDS + " s.",
                results)
            .text("Suite", Result::suite)
            .number("Exact", 0, result -> result.count(Outcome.EXACT))
            .number("Refused", 0, result -> result.count(Outcome.REFUSED))
            .number("Wrong", 0, result -> result.count(Outcome.WRONG))
            .number("Slow", 0, result -> result.count(Outcome.SLOW))
            .number("Mean s", 2, result -> result.exactSeconds().average().orElse(0))
            .number("Longest s", 1, result -> result.exactSeconds().max().orElse(0)));
    System.out.println();
    Targets targets = new Targets();
    for (Result result : results) {
      int wanted = result.runs.size() - SPARED.getOrDefault(result.suite, 0);
      if (wanted > 0) {
        targets.atLeast("Exact in " + result.suite, result.count(Outcome.EXACT), wanted, "");
      }
    }
    targets.atMost(
        "Wrong answers",
        results.stream().mapToInt(result -> result.count(Outcome.WRONG)).sum(),
        0,
        "");
    return targets.exitStatus();
  }
}
