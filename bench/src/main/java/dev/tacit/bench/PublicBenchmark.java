package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.bridge.Engine;
import dev.tacit.distribution.PlainDatabase;
import dev.tacit.distribution.Tpch;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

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
  private final Map<String, List<Run>> runs = new TreeMap<>();

  private record Run(double seconds, double plainSeconds, QueryResult.Stats stats) {}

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
    long peak;
    try (ServiceProcess service = new ServiceProcess(launcher, scratch);
        TacitClient provider = service.connect("provider")) {
      for (String table : Tpch.TABLES) {
        load(table, scale, scratch, provider);
      }
      peak = service.peakBytes();
    }
    // The first run is cold throughout: a new process, no cube or plan, and keys yet to be made.
    try (ServiceProcess service = new ServiceProcess(launcher, scratch);
        TacitClient analyst = service.connect("analyst")) {
      for (int i = 0; i < 1 + WARM_UP_RUNS + TIMED_RUNS; i++) {
        for (Map.Entry<String, String> query : Tpch.queries(random).entrySet()) {
          runs.computeIfAbsent(query.getKey(), name -> new ArrayList<>())
              .add(measure(query.getValue(), analyst));
        }
      }
      peak = Math.max(peak, service.peakBytes());
    }
    return report(scale, peak);
  }

  private void load(String table, double scale, Path scratch, TacitClient provider)
      throws IOException, SQLException {
    System.err.println("Generating " + table);
    Path file = Tpch.generate(table, scale, scratch);
    System.err.printf(Locale.ROOT, "Loaded %,d rows%n", provider.loadPublic(table, file).rows());
    Tpch.load(table, file, plain);
    Files.delete(file);
  }

  private Run measure(String sql, TacitClient analyst) throws SQLException {
    long start = System.nanoTime();
    QueryResult answer = analyst.query(sql);
    long middle = System.nanoTime();
    List<List<@Nullable Object>> expected = plain.query(sql);
    long end = System.nanoTime();
    if (!PlainDatabase.matches(expected, answer)) {
      throw new IllegalStateException("The answer differs from DuckDB's for\n" + sql);
    }
    return new Run((middle - start) / 1e9, (end - middle) / 1e9, answer.stats());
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
    for (Map.Entry<String, List<Run>> query : runs.entrySet()) {
      List<Run> timed = query.getValue().subList(1 + WARM_UP_RUNS, query.getValue().size());
      Run cold = query.getValue().get(0);
      QueryResult.Stats stats = timed.get(0).stats;
      double plainSeconds = median(timed.stream().mapToDouble(Run::plainSeconds));
      double seconds = median(timed.stream().mapToDouble(Run::seconds));
      long once =
          cold.stats.bytesSent()
              + cold.stats.bytesReceived()
              - stats.bytesSent()
              - stats.bytesReceived();
      System.out.printf(
          Locale.ROOT,
          "%-5s %10.1f %8.1f %6.2f %9.0f %11.2f %9.2f %17.2f%n",
          query.getKey(),
          1e3 * plainSeconds,
          1e3 * seconds,
          seconds / plainSeconds,
          1e3 * cold.seconds,
          stats.bytesSent() / 1e6,
          stats.bytesReceived() / 1e6,
          once / 1e6);
      plainTotal += plainSeconds;
      seenTotal += seconds;
      coldTotal += cold.seconds;
    }
    List<QueryResult.Stats> q6 =
        requireNonNull(runs.get("Q6")).stream().skip(1).map(Run::stats).toList();
    Targets targets = new Targets();
    System.out.println();
    targets.atMost("Templates seen, against DuckDB", seenTotal / plainTotal, 3, "x");
    targets.atMost("Cold, against DuckDB", coldTotal / plainTotal, 30, "x");
    targets.atMost(
        "Q6 request",
        q6.stream().mapToLong(QueryResult.Stats::bytesSent).max().orElseThrow() / 1e6,
        4,
        "MB");
    targets.atMost(
        "Q6 reply",
        q6.stream().mapToLong(QueryResult.Stats::bytesReceived).max().orElseThrow() / 1e6,
        4,
        "MB");
    targets.atMost("Service's peak memory", peakBytes / 1e9, 4, "GB");
    return targets.exitStatus();
  }

  private static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted[sorted.length / 2];
  }
}
