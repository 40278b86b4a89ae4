package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.bridge.Engine;
import dev.tacit.distribution.PlainDatabase;
import dev.tacit.distribution.Tpch;
import dev.tacit.distribution.TpchQueries;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * TPC-H's 22 queries on public tables, over HTTP at 128-bit security, beside plain in-memory
 * DuckDB. They share one service and one keyring, so a key counts for the first query that needs
 * it.
 */
public final class TpchBenchmark {
  private static final long SEED = 20_240_229;
  private static final int WARM_UP_RUNS = 1;
  private static final int TIMED_RUNS = 3;
  private static final int PLAIN_RUNS_EACH = 3;

  private final double scale;
  private final List<Answered> answered = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();
  private final double unitBefore;
  private final double unitAfter;
  private final long peakBytes;

  private record Answered(String query, Series series, double plainSeconds) {
    double ratio() {
      return series.seconds() / plainSeconds;
    }
  }

  /** Takes every measurement. */
  private TpchBenchmark(Path root, Path scratch, double scale, List<String> queries)
      throws IOException, SQLException {
    this.scale = scale;
    Baselines baselines = new Baselines(root);
    Path launcher = root.resolve("tacit");
    try (PlainDatabase plain = new PlainDatabase()) {
      long loadPeak = PublicTables.load(launcher, scratch, Tpch.ALL_TABLES, scale, plain);
      unitBefore = baselines.unitSeconds();
      try (ServiceProcess service = new ServiceProcess(launcher, scratch);
          TacitClient analyst = service.connect("analyst")) {
        for (String query : queries) {
          measure(query, new Trials(service, analyst, plain));
        }
        peakBytes = Math.max(loadPeak, service.peakBytes());
      }
      unitAfter = baselines.unitSeconds();
    }
  }

  public static void main(String[] args) throws IOException, SQLException {
    double scale = 0.1;
    List<String> named = new ArrayList<>();
    for (String argument : args) {
      if (argument.matches("\\d*\\.?\\d+")) {
        scale = Double.parseDouble(argument);
      } else {
        named.addAll(List.of(argument.toUpperCase(Locale.ROOT).split(",", -1)));
      }
    }
    List<String> queries = named.isEmpty() ? TpchQueries.NAMES : named.stream().distinct().toList();
    if (scale < 0.001 || !TpchQueries.NAMES.containsAll(queries)) {
      System.err.println(
          "Give a scale factor of 0.001 or more, and queries from Q1 to Q22: bench/run tpch 0.1"
              + " Q3,Q13");
      System.exit(2);
    }
    Path root = Path.of(requireNonNull(System.getProperty("tacit.root")));
    TpchBenchmark measured;
    try (Scratch scratch = new Scratch()) {
      measured = new TpchBenchmark(root, scratch.directory(), scale, queries);
    }
    measured.printTable();
    System.exit(measured.checkTargets());
  }

  private void measure(String query, Trials trials) throws SQLException {
    System.err.println("Running " + query);
    // A query gets the same constants whichever others run.
    Random random = new Random(SEED * (1 + TpchQueries.NAMES.indexOf(query)));
    try {
      Series series =
          trials.series(() -> TpchQueries.one(query, random, scale), WARM_UP_RUNS, TIMED_RUNS);
      DoubleStream.Builder plainSeconds = DoubleStream.builder();
      for (Series.Run run : series.repeats()) {
        for (int i = 0; i < PLAIN_RUNS_EACH; i++) {
          plainSeconds.add(trials.plainSeconds(run.sql()));
        }
      }
      Answered result = new Answered(query, series, Series.medianOf(plainSeconds.build()));
      answered.add(result);
      System.err.printf(
          Locale.ROOT,
          "%s: first %,.0f ms, then %,.0f ms, %,.1f times DuckDB's%n",
          query,
          1e3 * series.first().seconds(),
          1e3 * series.seconds(),
          result.ratio());
    } catch (TacitException e) {
      fail(query + " refused, " + e.code() + ": " + e.getMessage());
    } catch (Trials.WrongAnswer e) {
      fail(query + " WRONG: " + e.getMessage());
    }
  }

  private void fail(String message) {
    System.err.println(message);
    failures.add(message);
  }

  private void printTable() {
    System.out.printf(
        Locale.ROOT,
        "%nScale factor %s, %d cores, %s kernels. Every answer in the table equals DuckDB's.%n"
            + "U is %.1f ms: %.1f before the queries and %.1f after. CPU is both sides'.%n%n",
        scale,
        Runtime.getRuntime().availableProcessors(),
        Engine.kernels(),
        1e3 * unit(),
        1e3 * unitBefore,
        1e3 * unitAfter);
    System.out.printf(
        "Query  DuckDB ms   Seen ms    Ratio  First ms    CPU U  Rounds  Request MB  Reply MB  Keys"
            + " and plan MB%n");
    for (Answered result : answered) {
      Series series = result.series;
      System.out.printf(
          Locale.ROOT,
          "%-5s %,10.1f %,9.1f %,8.1f %,9.0f %,8.1f %7d %11.2f %9.2f %17.2f%n",
          result.query,
          1e3 * result.plainSeconds,
          1e3 * series.seconds(),
          result.ratio(),
          1e3 * series.first().seconds(),
          units(result),
          series.repeats().get(0).stats().rounds(),
          series.requestBytes() / 1e6,
          series.replyBytes() / 1e6,
          series.keyAndPlanBytes() / 1e6);
    }
    failures.forEach(System.out::println);
    System.out.println();
  }

  private int checkTargets() {
    Targets targets = new Targets();
    targets.atLeast(
        "Queries answered right", answered.size(), answered.size() + failures.size(), "");
    double meanLog = figures(result -> Math.log(result.ratio())).average().orElse(Double.NaN);
    targets.atMost("Geometric mean, against DuckDB", Math.exp(meanLog), 100, "x");
    targets.atMost("Largest CPU", figures(this::units).max().orElse(Double.NaN), 2000, "U");
    targets.atMost(
        "Largest reply",
        figures(result -> result.series.replyBytes() / 1e6).max().orElse(Double.NaN),
        32,
        "MB");
    targets.atMost("Service's peak memory", peakBytes / 1e9, 8, "GB");
    return targets.exitStatus();
  }

  private DoubleStream figures(ToDoubleFunction<Answered> figure) {
    return answered.stream().mapToDouble(figure);
  }

  private double unit() {
    return (unitBefore + unitAfter) / 2;
  }

  private double units(Answered result) {
    return result.series.median(Series.Run::cpu) / unit();
  }
}
