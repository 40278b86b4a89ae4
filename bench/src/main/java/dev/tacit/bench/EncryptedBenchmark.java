package dev.tacit.bench;

import static dev.tacit.bench.EncryptedLineitem.QUERIES;

import dev.tacit.bench.EncryptedLineitem.Load;
import dev.tacit.bench.EncryptedLineitem.Serving;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** TPC-H Q6 and Q1 on an encrypted table of three sizes, over HTTP at the default parameters. */
public final class EncryptedBenchmark {
  private static final long SEED = 20_240_229;
  private static final int ROWS_PER_FIGURE = 16_384;

  /** These queries spend their time in the engine, which only has its memory to warm. */
  private static final int WARM_UPS = 1;

  private static final int TURNS = 5;

  private final Report report = new Report();
  private final Random random = new Random(SEED);

  /** On two threads, from the smallest table. */
  private final List<Serving> servings = new ArrayList<>();

  private EncryptedBenchmark() {}

  public static void main(String[] args) {
    Arguments arguments =
        Arguments.orExit(args, new Arguments(0.1, List.of()), 10 * Arguments.LEAST_SCALE);
    EncryptedBenchmark benchmark = new EncryptedBenchmark();
    benchmark.report.runAndExit(() -> benchmark.run(arguments));
  }

  private void run(Arguments arguments) {
    report.add(
        "An encrypted table, by its rows, on two threads. Every answer equals DuckDB's, and each"
            + " run draws new constants.\nCPU is both sides'.");
    for (double scale : arguments.sizes()) {
      report.attempt(
          "Scale factor " + scale,
          () -> {
            try (Scratch scratch = new Scratch();
                EncryptedLineitem table =
                    new EncryptedLineitem(
                        Checkout.LAUNCHER, scratch.directory().resolve("table"), random)) {
              Load load = table.load(scale);
              if (scale == arguments.scale()) {
                try (Turns turns = new Turns(table, load, scratch.directory())) {
                  measureLargest(turns);
                }
              } else {
                servings.add(table.serve(load, QUERIES, WARM_UPS));
              }
            }
          });
    }
    List<Measured> rows = rows(servings);
    report.add(loads());
    report.add(Figures.cold("Cold: Q6 and then Q1, on a new service that has no keys", rows));
    report.add(Figures.seenBesideDuckDb("Template seen", rows));
    report.add(Figures.wallTimes("encrypted", "TPC-H on an encrypted table, by rows", rows));
    Figures.checkEstimates(rows, report.targets());
  }

  private void measureLargest(Turns turns) throws IOException, SQLException {
    double before = Baselines.unitSeconds();
    turns.add("two threads", 2, Map.of());
    turns.add("one thread", 1, Map.of());
    List<Serving> both = turns.run(WARM_UPS, TURNS);
    Yardstick unit = Yardstick.since(before);
    Serving large = both.get(0);
    Serving oneThread = both.get(1);
    servings.add(large);
    report.add(unit.toString());
    report.add(Figures.seen("Template seen, on one thread", rows(List.of(oneThread))));
    checkTargets(servings.get(servings.size() - 2), large, oneThread, unit);
  }

  private static List<Measured> rows(List<Serving> servings) {
    List<Measured> rows = new ArrayList<>();
    for (String query : QUERIES) {
      for (Serving serving : servings) {
        String name = String.format(Locale.ROOT, "%s on %,d", query, serving.load().rows());
        rows.add(new Measured(name, serving.of(query), serving.peakBytes()));
      }
    }
    return rows;
  }

  private Table<Load> loads() {
    return new Table<>(
            "Loads, with the key's making and the pool's refill",
            servings.stream().map(Serving::load).toList())
        .number("Rows", 0, Load::rows)
        .number("Wall s", 1, Load::seconds)
        .number("Rows a second", 0, load -> load.rows() / load.seconds())
        .number("MB a second", 1, load -> load.bytes() / 1e6 / load.seconds())
        .number("Stored MB", 0, load -> load.bytes() / 1e6)
        .number("Service's peak MB", 0, load -> load.peakBytes() / 1e6);
  }

  private void checkTargets(Serving small, Serving large, Serving oneThread, Yardstick unit) {
    Targets targets = report.targets();
    long rows = large.load().rows();
    for (String query : QUERIES) {
      Series series = large.of(query);
      targets.atMost(
          query + " CPU per 16,384 rows",
          unit.units(series.cpu()) * ROWS_PER_FIGURE / rows,
          query.equals("Q6") ? 2.5 : 30,
          "U");
      targets.atLeast(
          query + " speed-up on two threads", Turns.ratio(oneThread.of(query), series), 1.7, "x");
      targets.atMost(
          query + " time, against a tenth of the rows",
          series.seconds() / small.of(query).seconds(),
          (double) rows / small.load().rows(),
          "x");
      targets.atMost(query + " reply", series.replyBytes() / 1e6, 2, "MB");
    }
    targets.atMost("Q6's columns, per row", large.load().q6Bytes() / 1e3 / rows, 5, "KB");
    long peak =
        Stream.concat(servings.stream(), Stream.of(oneThread))
            .mapToLong(serving -> Math.max(serving.peakBytes(), serving.load().peakBytes()))
            .max()
            .orElseThrow();
    targets.atMost("Service's peak memory", peak / 1e9, 4, "GB");
    targets.atMost(
        "Memory, against a tenth of the rows",
        (double) large.peakBytes() / small.peakBytes(),
        1.25,
        "x");
  }
}
