package dev.tacit.bench;

import static dev.tacit.bench.EncryptedLineitem.QUERIES;
import static java.util.Objects.requireNonNull;

import dev.tacit.bench.EncryptedLineitem.Load;
import dev.tacit.bench.EncryptedLineitem.Serving;
import dev.tacit.bridge.Engine;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/**
 * TPC-H Q1 and Q6 on an encrypted table, over HTTP at the default parameters. CPU times are in U,
 * which is timed on both sides of the queries because a machine's speed drifts.
 */
public final class EncryptedBenchmark {
  private static final long SEED = 20_240_229;
  private static final int ROWS_PER_FIGURE = 16_384;
  private static final Ring RING =
      TableRings.choose(TableRings.DEFAULT_SECURITY, TableRings.DEFAULT_DEPTH);

  private final double unitBefore;
  private final Serving small;
  private final Serving large;
  private final Serving oneThread;
  private final double unitAfter;
  private final List<Baselines.Method> encryption;

  /** Takes every measurement. */
  private EncryptedBenchmark(Path root, Path scratch, double scale)
      throws IOException, SQLException {
    Baselines baselines = new Baselines(root);
    Path launcher = root.resolve("tacit");
    Random random = new Random(SEED);
    try (EncryptedLineitem tenth =
            new EncryptedLineitem(launcher, scratch.resolve("small"), random);
        EncryptedLineitem whole =
            new EncryptedLineitem(launcher, scratch.resolve("large"), random)) {
      Load smallLoad = tenth.load(scale / 10, List.of());
      Load largeLoad = whole.load(scale, List.of());
      small = tenth.serve(smallLoad, 2, QUERIES);
      // The runs that are stated in U come right after its first timing.
      unitBefore = baselines.unitSeconds();
      large = whole.serve(largeLoad, 2, QUERIES);
      oneThread = whole.serve(largeLoad, 1, QUERIES);
      unitAfter = baselines.unitSeconds();
    }
    encryption = baselines.encryption(RING);
  }

  public static void main(String[] args) throws IOException, SQLException {
    double scale = args.length > 0 ? Double.parseDouble(args[0]) : 0.1;
    Path root = Path.of(requireNonNull(System.getProperty("tacit.root")));
    EncryptedBenchmark measured;
    try (Scratch scratch = new Scratch()) {
      measured = new EncryptedBenchmark(root, scratch.directory(), scale);
    }
    System.exit(measured.report(scale));
  }

  private int report(double scale) {
    System.out.printf(
        Locale.ROOT,
        "%nScale factor %s, %d cores, %s kernels, ring %s. Every answer equals DuckDB's.%n"
            + "U is %.1f ms: %.1f before the large table's queries and %.1f after.%n",
        scale,
        Runtime.getRuntime().availableProcessors(),
        Engine.kernels(),
        RING.name(),
        1e3 * unit(),
        1e3 * unitBefore,
        1e3 * unitAfter);
    printEncryption();
    printLoads();
    printQueries();
    return checkTargets();
  }

  private void printEncryption() {
    System.out.printf("%nEncrypting one ciphertext    CPU ms  Integers  ns an integer%n");
    for (Baselines.Method method : encryption) {
      System.out.printf(
          Locale.ROOT,
          "%-27s %7.2f %,9d %,14.0f%n",
          method.name(),
          1e3 * method.seconds(),
          method.integers(),
          1e9 * method.seconds() / method.integers());
    }
  }

  private void printLoads() {
    System.out.printf("%n     Rows  Load s  Rows/s    MB/s  Stored MB  Service's peak MB%n");
    for (Load load : List.of(small.load(), large.load())) {
      System.out.printf(
          Locale.ROOT,
          "%,9d %7.1f %,7.0f %7.1f %,10.0f %,18.0f%n",
          load.rows(),
          load.seconds(),
          load.rows() / load.seconds(),
          load.bytes() / 1e6 / load.seconds(),
          load.bytes() / 1e6,
          load.peakBytes() / 1e6);
    }
  }

  private void printQueries() {
    System.out.printf("%n%25s| %-42s| %-14s|%n", "", "Median of the repeats", "First run");
    System.out.printf(
        "Query      Rows  Threads | Wall s  Service CPU s  Client CPU s     U | Wall s      U |"
            + " Request MB  Reply MB  Keys MB  Peak MB%n");
    for (String query : QUERIES) {
      for (Serving serving : List.of(small, large, oneThread)) {
        Series series = serving.of(query);
        System.out.printf(
            Locale.ROOT,
            "%-5s %,9d %8d | %6.2f %14.2f %13.2f %5.1f | %6.2f %6.1f | %10.2f %9.2f %8.1f %,8.0f%n",
            query,
            serving.load().rows(),
            serving.threads(),
            series.seconds(),
            series.median(Series.Run::serviceCpu),
            series.median(Series.Run::clientCpu),
            units(serving, series.median(Series.Run::cpu)),
            series.first().seconds(),
            units(serving, series.first().cpu()),
            series.requestBytes() / 1e6,
            series.replyBytes() / 1e6,
            series.keyBytes() / 1e6,
            serving.peakBytes() / 1e6);
      }
    }
    System.out.printf(
        "U columns are both sides' CPU per 16,384 rows. Peak MB is the service's, over both"
            + " queries.%n%n");
  }

  private int checkTargets() {
    Targets targets = new Targets();
    long rows = large.load().rows();
    for (String query : QUERIES) {
      Series series = large.of(query);
      targets.atMost(
          query + " CPU per 16,384 rows",
          units(large, series.median(Series.Run::cpu)),
          query.equals("Q6") ? 40 : 80,
          "U");
      targets.atLeast(
          query + " speed-up on two threads",
          oneThread.of(query).seconds() / series.seconds(),
          1.7,
          "x");
      targets.atMost(
          query + " time, large against small",
          series.seconds() / small.of(query).seconds(),
          (double) rows / small.load().rows(),
          "x");
      targets.atMost(query + " reply", series.replyBytes() / 1e6, 2, "MB");
    }
    targets.atMost("Q6's columns, per row", large.load().q6Bytes() / 1e3 / rows, 5, "KB");
    long peak =
        Stream.of(small, large, oneThread)
            .mapToLong(serving -> Math.max(serving.peakBytes(), serving.load().peakBytes()))
            .max()
            .orElseThrow();
    targets.atMost("Service's peak memory", peak / 1e9, 4, "GB");
    targets.atMost(
        "Memory, large against small", (double) large.peakBytes() / small.peakBytes(), 1.25, "x");
    return targets.exitStatus();
  }

  private double unit() {
    return (unitBefore + unitAfter) / 2;
  }

  private double units(Serving serving, double cpuSeconds) {
    return cpuSeconds / unit() * ROWS_PER_FIGURE / serving.load().rows();
  }
}
