package dev.tacit.bench;

import dev.tacit.bridge.Engine;
import dev.tacit.distribution.PlainDatabase;
import dev.tacit.distribution.Tpch;
import dev.tacit.distribution.TpchQueries;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/**
 * The nine TPC-H queries of the NSHEDB paper on encrypted tables, with and without views, and a
 * rollup at two sizes.
 */
public final class EncryptedTpchBenchmark {
  private static final long SEED = 20_240_229;
  private static final double SCALE = 0.01;
  private static final List<String> QUERIES =
      List.of("Q1", "Q4", "Q5", "Q6", "Q8", "Q12", "Q14", "Q17", "Q19");
  private static final List<String> WITHOUT_VIEWS = List.of("Q1", "Q6", "Q14");

  private final Random random = new Random(SEED);
  private final Path launcher;
  private final Path views;
  private final Map<String, Series> plain = new LinkedHashMap<>();
  private final Map<String, Series> viewed = new LinkedHashMap<>();
  private final List<EncryptedLineitem.Serving> rolledUp = new ArrayList<>();
  private double loadSeconds;
  private double viewSeconds;
  private long tableBytes;
  private long viewBytes;
  private long peakBytes;

  private EncryptedTpchBenchmark(Path root) {
    this.launcher = root.resolve("tacit");
    this.views = root.resolve("bench/tpch/views.sql");
  }

  public static void main(String[] args) throws IOException, SQLException {
    Path root = Path.of(Objects.requireNonNull(System.getProperty("tacit.root")));
    EncryptedTpchBenchmark benchmark = new EncryptedTpchBenchmark(root);
    Baselines baselines = new Baselines(root);
    double before = baselines.unitSeconds();
    try (Scratch scratch = new Scratch()) {
      benchmark.runQueries(scratch.directory());
    }
    double after = baselines.unitSeconds();
    for (double scale : List.of(SCALE, 10 * SCALE)) {
      try (Scratch scratch = new Scratch()) {
        benchmark.runRollup(scratch.directory(), scale);
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%nScale factor %s, %d cores, %s kernels. Every answer equals DuckDB's.%nU is %.1f ms: %.1f"
            + " before the queries and %.1f after. CPU is both sides'.%n",
        SCALE,
        Runtime.getRuntime().availableProcessors(),
        Engine.kernels(),
        500 * (before + after),
        1e3 * before,
        1e3 * after);
    System.exit(benchmark.report((before + after) / 2));
  }

  private void runQueries(Path scratch) throws IOException, SQLException {
    try (PlainDatabase reference = new PlainDatabase();
        ServiceProcess service = new ServiceProcess(launcher, scratch);
        TacitClient owner = service.connect("owner")) {
      for (String table : Tpch.ALL_TABLES) {
        System.err.println("Loading " + table);
        Path file = Tpch.generate(table, SCALE, scratch);
        Tpch.load(table, file, reference);
        long start = System.nanoTime();
        owner.loadEncrypted(table, file);
        loadSeconds += (System.nanoTime() - start) / 1e9;
      }
      tableBytes = bytes(service);
      measure(WITHOUT_VIEWS, new Trials(service, owner, reference), plain);
      long start = System.nanoTime();
      service.runScript("owner", views);
      viewSeconds = (System.nanoTime() - start) / 1e9;
      viewBytes = bytes(service) - tableBytes;
      // A new client, which reads the catalog with the views in it.
      try (TacitClient later = service.connect("owner")) {
        measure(QUERIES, new Trials(service, later, reference), viewed);
      }
      peakBytes = service.peakBytes();
    }
  }

  private static long bytes(ServiceProcess service) throws IOException {
    return service.blobBytes().values().stream().mapToLong(Long::longValue).sum();
  }

  private void measure(List<String> queries, Trials trials, Map<String, Series> results)
      throws SQLException {
    for (String query : queries) {
      Series series = trials.series(() -> TpchQueries.one(query, random, SCALE), 0, 1);
      System.err.printf(
          Locale.ROOT,
          "%s: first %.1f s, then %.1f s%n",
          query,
          series.first().seconds(),
          series.seconds());
      results.put(query, series);
    }
  }

  private void runRollup(Path scratch, double scale) throws IOException, SQLException {
    String rollup =
        Arrays.stream(Files.readString(views).split(";", -1))
            .filter(statement -> statement.contains("GROUP BY"))
            .findFirst()
            .orElseThrow();
    try (EncryptedLineitem lineitem = new EncryptedLineitem(launcher, scratch, random)) {
      rolledUp.add(lineitem.serve(lineitem.load(scale, List.of(rollup)), 2, List.of("Q1")));
    }
  }

  private int report(double unit) {
    System.out.printf(
        Locale.ROOT,
        "The load took %.0f s and %,.0f MB, and the views %.0f s and %,.0f MB.%n",
        loadSeconds,
        tableBytes / 1e6,
        viewSeconds,
        viewBytes / 1e6);
    print("Without views", plain, unit);
    print("With views", viewed, unit);
    System.out.println();
    rolledUp.forEach(
        serving ->
            System.out.printf(
                Locale.ROOT,
                "Q1 with a rollup of %,d rows: %.2f s%n",
                serving.load().rows(),
                serving.of("Q1").seconds()));
    System.out.println();
    Targets targets = new Targets();
    targets.atMost(
        "Largest CPU, with views",
        viewed.values().stream().mapToDouble(EncryptedTpchBenchmark::mostCpu).max().orElseThrow()
            / unit,
        3000,
        "U");
    targets.atMost(
        "Q14's CPU, without views",
        mostCpu(Objects.requireNonNull(plain.get("Q14"))) / unit,
        5000,
        "U");
    // The same circuit's time varies by this much from run to run.
    targets.atMost(
        "Rollup, ten times the rows",
        rolledUp.get(1).of("Q1").seconds() / rolledUp.get(0).of("Q1").seconds(),
        1.25,
        "x");
    targets.atMost("Service's peak memory", peakBytes / 1e9, 8, "GB");
    return targets.exitStatus();
  }

  private static double mostCpu(Series series) {
    return Math.max(series.first().cpu(), series.median(Series.Run::cpu));
  }

  private static void print(String title, Map<String, Series> results, double unit) {
    System.out.printf(
        "%n%-13s  First s  First U  Repeat s  Repeat U  Rounds  Request MB  Reply MB%n", title);
    results.forEach(
        (query, series) ->
            System.out.printf(
                Locale.ROOT,
                "%-13s %8.1f %,8.0f %9.1f %,9.0f %7d %11.2f %9.2f%n",
                query,
                series.first().seconds(),
                series.first().cpu() / unit,
                series.seconds(),
                series.median(Series.Run::cpu) / unit,
                series.repeats().get(0).stats().rounds(),
                series.requestBytes() / 1e6,
                series.replyBytes() / 1e6));
  }
}
