package dev.tacit.bench;

import static dev.tacit.bench.EncryptedLineitem.QUERIES;

import dev.tacit.bench.EncryptedLineitem.Serving;
import dev.tacit.bridge.Engine;
import dev.tacit.distribution.LocalSpark;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * TPC-H Q1 and Q6 on an encrypted table: in process, and on one and two Spark executors of one
 * core.
 */
public final class ScaleOutBenchmark {
  private static final long SEED = 20_240_229;

  /** The services and executors compile Spark during their first scans, on the same two cores. */
  private static final int SMALL_SCANS = 30;

  private static final String SMALL_SCAN = "SELECT COUNT(*) FROM lineitem WHERE l_linestatus = 'O'";
  private static final int REPEATS = 3;

  /** At this size, the task of each of two executors takes 10 s or more. */
  private static final double SCALE = 0.6;

  private ScaleOutBenchmark() {}

  public static void main(String[] args) throws IOException, SQLException {
    double scale = args.length > 0 ? Double.parseDouble(args[0]) : SCALE;
    List<Serving> runs;
    long executorPeak;
    try (Scratch scratch = new Scratch();
        EncryptedLineitem table =
            new EncryptedLineitem(
                Checkout.LAUNCHER, scratch.directory().resolve("table"), new Random(SEED));
        LocalSpark spark = new LocalSpark(Checkout.ROOT, scratch.directory().resolve("spark"))) {
      EncryptedLineitem.Load load = table.load(scale);
      spark.start(3);
      try (Turns turns = new Turns(table, load, scratch.directory())) {
        for (Trials setUp :
            List.of(
                turns.add("two threads", 2, Map.of()),
                turns.add("one executor", 2, spark.variables(1)),
                turns.add("two executors", 2, spark.variables(2)))) {
          setUp.series(() -> SMALL_SCAN, SMALL_SCANS - 2, 1);
        }
        int before = spark.finishedTasks();
        runs = turns.run(0, REPEATS);
        // A query is at least one task for one executor, and two for two.
        if (spark.finishedTasks() - before < 3 * (1 + REPEATS) * QUERIES.size()) {
          throw new IllegalStateException(
              "Some scans stayed in process. Use a larger scale factor.");
        }
        executorPeak = largest(spark.executors());
      }
      printTotals(spark);
    }
    System.exit(report(runs.get(0), runs.get(1), runs.get(2), executorPeak));
  }

  private static void printTotals(LocalSpark spark) throws IOException {
    Pattern sent = Pattern.compile("(\\d+) bytes result sent");
    System.out.println(
        "\nMB of totals that a task returns: "
            + spark.logs().stream()
                .flatMap(log -> sent.matcher(log).results())
                .map(size -> Math.round(Long.parseLong(size.group(1)) / 1e5) / 10.0)
                .distinct()
                .toList());
  }

  private static long largest(List<ProcessHandle> executors) throws IOException {
    long peak = 0;
    for (ProcessHandle executor : executors) {
      peak = Math.max(peak, ServiceProcess.peakBytes(executor));
    }
    return peak;
  }

  private static int report(Serving inProcess, Serving one, Serving two, long executorPeak) {
    EncryptedLineitem.Load load = inProcess.load();
    System.out.printf(
        Locale.ROOT,
        "%n%,d rows in %,.0f MB, of which Q6's columns have %,.0f; %d cores, %s kernels. Every"
            + " answer equals DuckDB's.%n%nQuery  Where                 Wall s  First run s "
            + " Service CPU s  Request MB  Reply MB  Keys MB  Peak MB%n",
        load.rows(),
        load.bytes() / 1e6,
        load.q6Bytes() / 1e6,
        Runtime.getRuntime().availableProcessors(),
        Engine.kernels());
    for (String query : QUERIES) {
      print(query, "in process, 2 threads", inProcess);
      print(query, "1 executor", one);
      print(query, "2 executors", two);
    }
    System.out.printf(
        "First runs come after small scans, which connect to Spark and upload some keys.%nPeak MB"
            + " is the service's.%n%n");
    Targets targets = new Targets();
    for (String query : QUERIES) {
      targets.atLeast(
          query + " two executors against one",
          Turns.ratio(one.of(query), two.of(query)),
          1.6,
          "x");
      targets.atMost(
          query + " time against two threads",
          Turns.ratio(two.of(query), inProcess.of(query)),
          1.25,
          "x");
    }
    targets.atMost("An executor's peak memory", executorPeak / 1e9, 4, "GB");
    return targets.exitStatus();
  }

  private static void print(String query, String where, Serving serving) {
    Series series = serving.of(query);
    System.out.printf(
        Locale.ROOT,
        "%-6s %-21s %6.2f %12.2f %14.2f %11.2f %9.2f %8.1f %,8.0f%n",
        query,
        where,
        series.seconds(),
        series.first().seconds(),
        series.median(Series.Run::serviceCpu),
        series.requestBytes() / 1e6,
        series.replyBytes() / 1e6,
        series.keyBytes() / 1e6,
        serving.peakBytes() / 1e6);
  }
}
