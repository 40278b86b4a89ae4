package dev.tacit.bench;

import dev.tacit.bench.EncryptedLineitem.Serving;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Tpch;
import dev.tacit.reference.TpchQueries;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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
  private static final String WITH = " with views";
  private static final String WITHOUT = " without views";
  private static final Path VIEWS = Checkout.ROOT.resolve("bench/tpch/views.sql");

  private final Random random = new Random(SEED);
  private final Report report = new Report();
  private final List<Measured> rows = new ArrayList<>();

  private EncryptedTpchBenchmark() {}

  public static void main(String[] args) {
    EncryptedTpchBenchmark benchmark = new EncryptedTpchBenchmark();
    benchmark.report.runAndExit(benchmark::run);
  }

  private void run() throws IOException, SQLException {
    report.add("Scale factor " + SCALE + ". Every answer equals DuckDB's. CPU is both sides'.");
    double before = Baselines.unitSeconds();
    try (Scratch scratch = new Scratch()) {
      runQueries(scratch.directory());
    }
    Yardstick unit = Yardstick.since(before);
    report.add(unit.toString());
    report.add(
        Figures.cold("First runs", rows)
            .number("CPU U", 0, row -> unit.units(row.series().first().cpu())));
    report.add(
        Figures.seen("Template seen", rows)
            .number("CPU U", 0, row -> unit.units(row.series().cpu())));
    report.add(Figures.wallTimes("tpch-encrypted", "TPC-H's joins on encrypted tables", rows));
    Targets targets = report.targets();
    targets.atMost("Largest CPU, with views", unit.units(mostCpu(WITH)), 3000, "U");
    targets.atMost("Q14's CPU, without views", unit.units(mostCpu("Q14" + WITHOUT)), 5000, "U");
    long peak = rows.stream().mapToLong(Measured::peakBytes).max().orElseThrow();
    targets.atMost("Service's peak memory", peak / 1e9, 8, "GB");
    Figures.checkEstimates(rows, targets);
    compareRollups();
  }

  private void runQueries(Path scratch) throws IOException, SQLException {
    try (PlainDatabase reference = new PlainDatabase();
        ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch);
        TacitClient owner = service.connectWithoutReads("owner")) {
      double loadSeconds = 0;
      for (String table : Tpch.ALL_TABLES) {
        System.err.println("Loading " + table);
        Path file = Tpch.generate(table, SCALE, scratch);
        Tpch.load(table, file, reference);
        long start = System.nanoTime();
        owner.loadEncrypted(table, file, Tpch.withAllRoles(table));
        loadSeconds += (System.nanoTime() - start) / 1e9;
      }
      long tableBytes = service.storedBytes();
      measure(WITHOUT_VIEWS, WITHOUT, new Trials(service, owner, reference));
      long start = System.nanoTime();
      service.runScript("owner", VIEWS);
      report.add(
          String.format(
              Locale.ROOT,
              "The load took %.0f s and %,.0f MB, and the views %.0f s and %,.0f MB.",
              loadSeconds,
              tableBytes / 1e6,
              (System.nanoTime() - start) / 1e9,
              (service.storedBytes() - tableBytes) / 1e6));
      // A new client, which reads the catalog with the views in it.
      try (TacitClient later = service.connectWithoutReads("owner")) {
        measure(QUERIES, WITH, new Trials(service, later, reference));
      }
    }
  }

  private void measure(List<String> queries, String suffix, Trials trials) {
    for (String query : queries) {
      report.attempt(
          query + suffix,
          () -> {
            Series series = trials.series(() -> TpchQueries.one(query, random, SCALE), 0, 1);
            System.err.printf(
                Locale.ROOT,
                "%s: first %.1f s, then %.1f s%n",
                query,
                series.first().seconds(),
                series.seconds());
            rows.add(new Measured(query + suffix, series, trials.service().peakBytes()));
          });
    }
  }

  /** Of any run of the queries whose names end so. */
  private double mostCpu(String suffix) {
    return rows.stream()
        .filter(row -> row.name().endsWith(suffix))
        .mapToDouble(row -> Math.max(row.series().first().cpu(), row.series().cpu()))
        .max()
        .orElse(Double.NaN);
  }

  private void compareRollups() throws IOException, SQLException {
    Serving small = serveRollup(SCALE);
    Serving large = serveRollup(10 * SCALE);
    report.add(
        new Table<>("Q1 with a rollup", List.of(small, large))
            .number("Rows", 0, serving -> serving.load().rows())
            .number("Wall s", 2, serving -> serving.of("Q1").seconds()));
    // The same circuit's time varies by this much from run to run.
    report
        .targets()
        .atMost(
            "Rollup, ten times the rows",
            large.of("Q1").seconds() / small.of("Q1").seconds(),
            1.25,
            "x");
  }

  private Serving serveRollup(double scale) throws IOException, SQLException {
    String rollup =
        Arrays.stream(Files.readString(VIEWS).split(";", -1))
            .filter(statement -> statement.contains("GROUP BY"))
            .findFirst()
            .orElseThrow();
    try (Scratch scratch = new Scratch();
        EncryptedLineitem lineitem =
            new EncryptedLineitem(Checkout.LAUNCHER, scratch.directory(), random)) {
      return lineitem.serve(lineitem.load(scale, List.of(rollup)), List.of("Q1"), 0);
    }
  }
}
