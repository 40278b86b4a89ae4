package dev.tacit.bench;

import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Tpch;
import dev.tacit.reference.TpchQueries;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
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

  private final Arguments arguments;
  private final Report report = new Report();
  private final List<Measured> rows = new ArrayList<>();

  private TpchBenchmark(Arguments arguments) {
    this.arguments = arguments;
  }

  public static void main(String[] args) {
    TpchBenchmark benchmark =
        new TpchBenchmark(
            Arguments.orExit(args, new Arguments(0.1, TpchQueries.NAMES), Arguments.LEAST_SCALE));
    benchmark.report.runAndExit(benchmark::run);
  }

  private void run() throws IOException, SQLException {
    try (Scratch scratch = new Scratch();
        PlainDatabase plain = new PlainDatabase()) {
      long loadPeak =
          PublicTables.load(
              Checkout.LAUNCHER, scratch.directory(), Tpch.ALL_TABLES, arguments.scale(), plain);
      double before = Baselines.unitSeconds();
      try (ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch.directory());
          TacitClient analyst = service.connect("analyst")) {
        for (String query : arguments.names()) {
          report.attempt(query, () -> measure(query, new Trials(service, analyst, plain)));
        }
      }
      Yardstick unit = Yardstick.since(before);
      addFigures(unit);
      checkTargets(loadPeak);
    }
  }

  private void measure(String query, Trials trials) throws IOException, SQLException {
    System.err.println("Running " + query);
    // A query gets the same constants whichever others run.
    Random random = new Random(SEED * (1 + TpchQueries.NAMES.indexOf(query)));
    Series series = trials.pacedSeries(() -> TpchQueries.one(query, random, arguments.scale()));
    rows.add(new Measured(query, series, trials.service().peakBytes()));
    System.err.printf(
        Locale.ROOT,
        "%s: first %,.0f ms, then %,.0f ms; the estimate is %.2f times the CPU%n",
        query,
        1e3 * series.first().seconds(),
        1e3 * series.seconds(),
        series.estimateRatio());
  }

  private void addFigures(Yardstick unit) {
    report.add(
        "Scale factor "
            + arguments.scale()
            + ". Every answer in the tables equals DuckDB's. CPU is both sides', and a peak is the"
            + " highest so far.\n"
            + unit);
    report.add(Figures.cold("First runs", rows));
    report.add(
        Figures.seenBesideDuckDb("Template seen", rows)
            .number("CPU U", 1, row -> unit.units(row.series().cpu())));
    report.add(Figures.wallTimes("tpch", "All of TPC-H on public tables", rows));
  }

  private void checkTargets(long loadPeak) {
    Targets targets = report.targets();
    targets.atLeast("Queries answered right", rows.size(), arguments.names().size(), "");
    double meanLog =
        figures(series -> Math.log(series.seconds() / series.plainSeconds()))
            .average()
            .orElse(Double.NaN);
    targets.atMost("Geometric mean, against DuckDB", Math.exp(meanLog), 10, "x");
    targets.atMost(
        "The worst, against DuckDB",
        largest(series -> series.seconds() / series.plainSeconds()),
        400,
        "x");
    long peak = rows.stream().mapToLong(Measured::peakBytes).reduce(loadPeak, Math::max);
    targets.atMost("Service's peak memory", peak / 1e9, 10, "GB");
    Figures.checkEstimates(rows, targets);
  }

  private double largest(ToDoubleFunction<Series> figure) {
    return figures(figure).max().orElse(Double.NaN);
  }

  private DoubleStream figures(ToDoubleFunction<Series> figure) {
    return rows.stream().map(Measured::series).mapToDouble(figure);
  }
}
