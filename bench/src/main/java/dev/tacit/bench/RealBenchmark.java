package dev.tacit.bench;

import dev.tacit.bridge.Engine;
import dev.tacit.distribution.Datasets;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.reference.PlainDatabase;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A folder of {@link Datasets} on encrypted tables, with a first run and a repeat of each query.
 */
public final class RealBenchmark {
  private final ServiceProcess service;
  private final PlainDatabase plain;
  private final List<Answered> answered = new ArrayList<>();
  private final Map<String, TacitException> refusals = new LinkedHashMap<>();
  private final Map<String, String> queries = new LinkedHashMap<>();

  private record Answered(String name, Series series) {}

  private RealBenchmark(ServiceProcess service, PlainDatabase plain) {
    this.service = service;
    this.plain = plain;
  }

  public static void main(String[] args) throws IOException, SQLException {
    if (args.length != 1 || !Files.isRegularFile(Path.of(args[0], "data", "schema.json"))) {
      System.err.println(
          "Give a folder that has data/schema.json, data/NAME.csv and queries/NAME.sql: bench/run"
              + " real FOLDER");
      System.exit(2);
    }
    int status;
    try (Scratch scratch = new Scratch();
        PlainDatabase plain = new PlainDatabase();
        ServiceProcess service = new ServiceProcess(Checkout.LAUNCHER, scratch.directory())) {
      RealBenchmark benchmark = new RealBenchmark(service, plain);
      benchmark.load(new Datasets(Path.of(args[0])));
      double before = Baselines.unitSeconds();
      benchmark.run();
      status = benchmark.report(Yardstick.since(before));
    }
    System.exit(status);
  }

  private void load(Datasets datasets) throws IOException, SQLException {
    try (TacitClient owner = service.connect("owner")) {
      for (String table : datasets.tables()) {
        System.err.println("Loading " + table);
        owner.loadEncrypted(table, datasets.file(table), datasets.options(table));
        datasets.load(table, plain);
        List<String> texts = datasets.queries(table);
        IntStream.range(0, texts.size())
            .forEach(i -> queries.put(table + " " + (i + 1), texts.get(i)));
      }
    }
  }

  private void run() throws IOException, SQLException {
    try (TacitClient owner = service.connect("owner")) {
      for (String name : queries.keySet()) {
        measure(name, owner);
      }
    }
  }

  private void measure(String name, TacitClient owner) throws SQLException {
    try {
      Series series =
          new Trials(service, owner, plain)
              .series(() -> Objects.requireNonNull(queries.get(name)), 0, 1);
      System.err.printf(
          Locale.ROOT,
          "%s: first %.1f s, then %.1f s%n",
          name,
          series.first().seconds(),
          series.seconds());
      answered.add(new Answered(name, series));
    } catch (TacitException e) {
      System.err.println(name + ": " + e.getMessage());
      refusals.put(name, e);
    }
  }

  private int report(Yardstick unit) {
    System.out.printf(
        Locale.ROOT,
        "%n%d cores, %s kernels. Every answer equals DuckDB's.%n%s"
            + " CPU is both sides'.%n%nQuery               First s  Repeat"
            + " s  Repeat U  Rounds  Paths%n",
        Runtime.getRuntime().availableProcessors(),
        Engine.kernels(),
        unit);
    for (Answered result : answered) {
      Series series = result.series;
      System.out.printf(
          Locale.ROOT,
          "%-18s %8.1f %9.1f %,9.0f %7d  %s%n",
          result.name,
          series.first().seconds(),
          series.seconds(),
          unit.units(series.cpu()),
          series.first().stats().rounds(),
          String.join(", ", series.first().stats().paths()));
    }
    refusals.forEach(
        (name, refusal) -> System.out.println(name + " is refused: " + refusal.getMessage()));
    List<Series> all = answered.stream().map(Answered::series).toList();
    System.out.printf(
        Locale.ROOT,
        "%nThe median first run took %.1f s, and the median repeat %.1f s.%n%n",
        Series.medianOf(all.stream().mapToDouble(series -> series.first().seconds())),
        Series.medianOf(all.stream().mapToDouble(Series::seconds)));
    Targets targets = new Targets();
    targets.atLeast("Exact after a plain load", answered.size(), queries.size(), "");
    targets.atMost(
        "Median CPU of a repeat",
        unit.units(Series.medianOf(all.stream().mapToDouble(Series::cpu))),
        300,
        "U");
    return targets.exitStatus();
  }
}
