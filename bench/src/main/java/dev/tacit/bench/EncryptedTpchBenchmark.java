package dev.tacit.bench;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.reference.TpchQueries;
import dev.tacit.sdk.PreparedCube;
import dev.tacit.sdk.PreparedQuery;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * TPC-H on encrypted tables without planes, from prepared cubes: at two sizes, under changes, and
 * behind a gate.
 */
public final class EncryptedTpchBenchmark {
  static final List<String> NSHEDB =
      List.of("Q1", "Q4", "Q5", "Q6", "Q8", "Q12", "Q14", "Q17", "Q19");

  private static final long SEED = 20_240_229;
  private static final List<String> TIMED = List.of("Q1", "Q4", "Q6");
  private static final int WARM_UPS = 20;
  private static final int REPEATS = 15;
  private static final double SMALL_SCALE = 0.01;

  private final Random random = new Random(SEED);
  private final Report report = new Report();
  private final Targets targets = report.targets();

  /** One query: how it was prepared, and its first and second run by a new client. */
  private record Row(
      PreparedQuery prepared, long cubeBytes, String layouts, Attempt first, Attempt second) {
    boolean exact() {
      return first.exact() && second.exact();
    }

    boolean onServer() {
      return exact() && second.steps(AccessPath.READ) == 0;
    }
  }

  private EncryptedTpchBenchmark() {}

  public static void main(String[] args) {
    Arguments arguments =
        Arguments.orExit(
            args,
            new Arguments(1, List.of("queries", "changes", "tree")),
            10 * Arguments.LEAST_SCALE);
    EncryptedTpchBenchmark benchmark = new EncryptedTpchBenchmark();
    benchmark.report.runAndExit(() -> benchmark.run(arguments));
  }

  private void run(Arguments arguments) throws IOException, SQLException, InterruptedException {
    report.add("Cubes are precomputed: each figure of a query leaves out the time to prepare it.");
    try (Scratch scratch = new Scratch()) {
      if (arguments.names().contains("queries")) {
        report.attempt("The queries", () -> compareSizes(scratch.directory(), arguments.scale()));
      }
      if (arguments.names().contains("changes") || arguments.names().contains("tree")) {
        try (PreparedTpch tables = new PreparedTpch(scratch.directory(), SMALL_SCALE, random)) {
          if (arguments.names().contains("changes")) {
            report.attempt("The changes", () -> new CubeChanges(tables, random).run(report));
          }
          if (arguments.names().contains("tree")) {
            report.attempt("The tree", () -> new GatedTree(tables, random).run(report));
          }
        }
      }
    }
  }

  private void compareSizes(Path scratch, double scale)
      throws IOException, SQLException, InterruptedException {
    try (PreparedTpch small = new PreparedTpch(scratch, scale / 10, random);
        PreparedTpch large = new PreparedTpch(scratch, scale, random)) {
      List<Row> nine = measure(small, NSHEDB, 0);
      List<Row> all = measure(large, TpchQueries.NAMES, PreparedTpch.MAX_READ);
      targets.atLeast(
          "Exact of the 22",
          (double) all.stream().filter(Row::exact).count(),
          TpchQueries.NAMES.size(),
          "");
      targets.atLeast(
          "Of those, with no read", (double) all.stream().filter(Row::onServer).count(), 12, "");
      targets.atLeast(
          "NSHEDB's nine with no read, at a tenth",
          (double) nine.stream().filter(Row::onServer).count(),
          NSHEDB.size(),
          "");
      compareTimes(small, large);
      targets.atMost("Storage", large.service.storedBytes() / 1e9, 12, "GB");
      targets.atMost("Service's peak memory", large.service.peakBytes() / 1e9, 8, "GB");
    }
  }

  private List<Row> measure(PreparedTpch tables, List<String> queries, int maxRead)
      throws IOException, SQLException, InterruptedException {
    long tableBytes = tables.service.storedBytes();
    Map<String, PreparedQuery> prepared = tables.prepare(queries, maxRead);
    List<PreparedCube> cubes = tables.owner.cubes().list();
    List<Row> rows = new ArrayList<>();
    for (String query : queries) {
      PreparedQuery own = requireNonNull(prepared.get(query));
      own.refusals().forEach(refusal -> System.err.println(query + ": " + refusal));
      List<PreparedCube> used =
          cubes.stream().filter(cube -> own.cubes().contains(cube.id())).toList();
      boolean reads =
          own.explanation() == null
              || own.explanation().steps().stream()
                  .anyMatch(step -> step.path().equals(AccessPath.READ.toString()));
      try (TacitClient client = tables.service.connect("owner").withMaxRead(reads ? maxRead : 0)) {
        rows.add(
            new Row(
                own,
                used.stream().mapToLong(PreparedCube::bytes).sum(),
                used.stream()
                    .map(PreparedCube::layout)
                    .distinct()
                    .collect(Collectors.joining(", ")),
                tables.attempt(query, client),
                tables.attempt(query, client)));
      }
    }
    report.add(
        String.format(
            Locale.ROOT,
            "Scale factor %s. The load took %.0f s and %,.0f MB, and the cubes %.0f s and %,.0f"
                + " MB.",
            tables.scale,
            tables.loadSeconds,
            tableBytes / 1e6,
            prepared.values().stream().mapToDouble(PreparedQuery::seconds).sum(),
            (tables.service.storedBytes() - tableBytes) / 1e6));
    report.add(
        new Table<>(
                "Each query by a new client, with other constants. One with no read ran with"
                    + " --max-read 0",
                rows)
            .text("Query", row -> row.first.name())
            .text(
                "Outcome",
                row ->
                    (row.first.exact() ? row.second : row.first)
                        .outcome()
                        .name()
                        .toLowerCase(Locale.ROOT))
            .text("Steps", row -> row.second.paths())
            .text("Layout", Row::layouts)
            .number("Prepare s", 1, row -> row.prepared.seconds())
            .number("Cubes MB", 0, row -> row.cubeBytes / 1e6)
            .number("First s", 2, row -> row.first.seconds())
            .number("First MB", 1, row -> row.first.megabytes())
            .number("Second s", 2, row -> row.second.seconds())
            .number("Sent MB", 1, row -> row.second.stats().bytesSent() / 1e6)
            .number("Received MB", 1, row -> row.second.stats().bytesReceived() / 1e6));
    return rows;
  }

  /** The two sizes take turns, since a machine's speed drifts. */
  private void compareTimes(PreparedTpch small, PreparedTpch large)
      throws IOException, SQLException {
    Map<PreparedTpch, List<Measured>> measured =
        Map.of(small, new ArrayList<>(), large, new ArrayList<>());
    for (String query : TIMED) {
      Map<PreparedTpch, List<Series.Run>> runs =
          Map.of(small, new ArrayList<>(), large, new ArrayList<>());
      for (int run = 0; run < 1 + WARM_UPS + REPEATS; run++) {
        for (PreparedTpch tables : List.of(small, large)) {
          requireNonNull(runs.get(tables)).add(trials(tables).run(tables.text(query)));
        }
      }
      for (PreparedTpch tables : List.of(small, large)) {
        requireNonNull(measured.get(tables))
            .add(
                new Measured(
                    query,
                    trials(tables).seriesOf(requireNonNull(runs.get(tables)), WARM_UPS),
                    tables.service.peakBytes()));
      }
    }
    List<Measured> onSmall = requireNonNull(measured.get(small));
    List<Measured> onLarge = requireNonNull(measured.get(large));
    report.add(Figures.seenBesideDuckDb("Scale factor " + small.scale, onSmall));
    report.add(Figures.seenBesideDuckDb("Scale factor " + large.scale, onLarge));
    report.add(Figures.wallTimes("tpch-encrypted", "TPC-H on prepared cubes", onLarge));
    targets.atMost(
        "Q1, Q4 and Q6 against DuckDB",
        total(onLarge, Series::seconds) / total(onLarge, Series::plainSeconds),
        2,
        "x");
    targets.atMost(
        "The same against a tenth of the rows",
        total(onLarge, Series::seconds) / total(onSmall, Series::seconds),
        1.25,
        "x");
  }

  private static Trials trials(PreparedTpch tables) {
    return new Trials(tables.service, tables.owner.withMaxRead(0), tables.plain);
  }

  private static double total(List<Measured> rows, ToDoubleFunction<Series> figure) {
    return rows.stream().map(Measured::series).mapToDouble(figure).sum();
  }
}
