package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.bridge.Engine;
import dev.tacit.distribution.PlainDatabase;
import dev.tacit.distribution.Tpch;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * TPC-H Q1, Q4 and Q6 on public tables, over HTTP at 128-bit security, beside plain in-memory
 * DuckDB. Times are wall times at the client, from the SQL text to the decrypted answer.
 */
public final class PublicBenchmark {
  private static final long SEED = 20_240_229;
  private static final int WARM_UP_RUNS = 5;
  private static final int TIMED_RUNS = 15;

  private final PlainDatabase plain;
  private final Random random = new Random(SEED);
  private final Map<String, List<Series.Run>> runs = new TreeMap<>();

  private PublicBenchmark(PlainDatabase plain) {
    this.plain = plain;
  }

  public static void main(String[] args) throws IOException, SQLException {
    double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
    Path launcher = Path.of(requireNonNull(System.getProperty("tacit.root")), "tacit");
    int status;
    try (Scratch scratch = new Scratch();
        PlainDatabase plain = new PlainDatabase()) {
      status = new PublicBenchmark(plain).run(launcher, scratch.directory(), scale);
    }
    System.exit(status);
  }

  private int run(Path launcher, Path scratch, double scale) throws IOException, SQLException {
    long peak = PublicTables.load(launcher, scratch, Tpch.TABLES, scale, plain);
    // The first run is cold throughout: a new process, no cube or plan, and keys yet to be made.
    try (ServiceProcess service = new ServiceProcess(launcher, scratch);
        TacitClient analyst = service.connect("analyst")) {
      Trials trials = new Trials(service, analyst, plain);
      for (int i = 0; i < 1 + WARM_UP_RUNS + TIMED_RUNS; i++) {
        for (Map.Entry<String, String> query : Tpch.queries(random).entrySet()) {
          runs.computeIfAbsent(query.getKey(), name -> new ArrayList<>())
              .add(trials.run(query.getValue()));
        }
      }
      peak = Math.max(peak, service.peakBytes());
    }
    return report(scale, peak);
  }

  private int report(double scale, long peakBytes) {
    System.out.printf(
        Locale.ROOT,
        "%nScale factor %s, %d cores, %s kernels. All %d answers equal DuckDB's.%n",
        scale,
        Runtime.getRuntime().availableProcessors(),
        Engine.kernels(),
        runs.values().stream().mapToInt(List::size).sum());
    System.out.printf(
        "Query  DuckDB ms  Seen ms  Ratio   Cold ms  Request MB  Reply MB  Keys and plan MB%n");
    double plainTotal = 0;
    double seenTotal = 0;
    double coldTotal = 0;
    for (String query : runs.keySet()) {
      Series series = series(query);
      double plainSeconds = series.median(Series.Run::plainSeconds);
      double seconds = series.seconds();
      System.out.printf(
          Locale.ROOT,
          "%-5s %10.1f %8.1f %6.2f %9.0f %11.2f %9.2f %17.2f%n",
          query,
          1e3 * plainSeconds,
          1e3 * seconds,
          seconds / plainSeconds,
          1e3 * series.first().seconds(),
          series.requestBytes() / 1e6,
          series.replyBytes() / 1e6,
          series.keyAndPlanBytes() / 1e6);
      plainTotal += plainSeconds;
      seenTotal += seconds;
      coldTotal += series.first().seconds();
    }
    Targets targets = new Targets();
    System.out.println();
    targets.atMost("Templates seen, against DuckDB", seenTotal / plainTotal, 3, "x");
    targets.atMost("Cold, against DuckDB", coldTotal / plainTotal, 30, "x");
    targets.atMost("Q6 request", series("Q6").requestBytes() / 1e6, 4, "MB");
    targets.atMost("Q6 reply", series("Q6").replyBytes() / 1e6, 4, "MB");
    targets.atMost("Service's peak memory", peakBytes / 1e9, 4, "GB");
    return targets.exitStatus();
  }

  private Series series(String query) {
    List<Series.Run> all = requireNonNull(runs.get(query));
    return new Series(all.get(0), all.subList(1 + WARM_UP_RUNS, all.size()));
  }
}
