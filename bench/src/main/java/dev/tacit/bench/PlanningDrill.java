package dev.tacit.bench;

import dev.tacit.distribution.Main;
import dev.tacit.protocol.admin.AccessRole;
import dev.tacit.protocol.admin.TokenRequest;
import dev.tacit.sdk.RunningQuery;
import dev.tacit.sdk.TacitAdmin;
import dev.tacit.sdk.TacitClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times how soon abandoned planning stops, and what a slow cube costs another tenant. */
public final class PlanningDrill {
  private static final String CROSS_JOIN =
      "SELECT COUNT(*) FROM a x, a y, a z WHERE x.v < 50 AND x.id + y.id > z.id";
  private static final String LARGE_CUBE =
      "SELECT x.id, SUM(y.v) FROM a x, a y WHERE x.v < 5 AND y.id > 7 AND y.id < PUBLIC(700) GROUP"
          + " BY 1";
  private static final String LONG_SEARCH =
      "SELECT id, VAR_POP(n) FROM urls WHERE url LIKE '%ab%' AND n > 5 OR REPLACE(url, PUBLIC('a'),"
          + " PUBLIC('')) LIKE '%c' AND id > 7 OR n + id > 9 GROUP BY id";

  private static final int SMALL_ROWS = 1000;
  private static final int WARM_UPS = 20;
  private static final int ROUNDS = 3;
  private static final int QUERIES = 7;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

  private final DrillService service;
  private final Map<String, String> heavyVariables;
  private final TacitClient heavy;
  private final TacitClient light;
  private int templates;
  private int wrong;

  private PlanningDrill(DrillService service, TacitClient heavy, TacitClient light) {
    this.service = service;
    this.heavyVariables = service.variables(DrillService.TOKEN, "heavy", 0);
    this.heavy = heavy;
    this.light = light;
  }

  public static void main(String[] args) throws Exception {
    Targets targets = new Targets();
    try (Scratch scratch = new Scratch();
        DrillService service =
            new DrillService(
                scratch.directory(),
                scratch.directory().resolve("data"),
                List.of("-Xmx2g"),
                Map.of())) {
      Map<String, String> operator = service.variables(DrillService.TOKEN, "heavy", 0);
      TacitAdmin admin = TacitAdmin.connect(operator);
      admin.createTenant("light");
      String token =
          admin.createToken("light", new TokenRequest("drill", AccessRole.WRITER, null)).secret();
      try (TacitClient heavy = TacitClient.connect(operator);
          TacitClient light =
              TacitClient.connect(service.variables(Objects.requireNonNull(token), "light", 0))) {
        Path file = scratch.directory().resolve("rows.csv");
        Random random = new Random(1);
        heavy.loadPublic("a", write(file, "id,v", 10_000, i -> i + "," + i % 100));
        heavy.loadPublic(
            "urls",
            write(
                file,
                "id,url,n",
                40_000,
                i ->
                    i
                        + ",https://example.com/"
                        + Long.toHexString(random.nextLong())
                        + ","
                        + random.nextInt(100_000)));
        light.loadPublic("s", write(file, "id,x", SMALL_ROWS, i -> i + "," + i % 10));
        new PlanningDrill(service, heavy, light).run(targets);
      }
    }
    System.exit(targets.exitStatus());
  }

  private static Path write(Path file, String header, int rows, IntFunction<String> row)
      throws IOException {
    return Files.write(
        file, Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(row)).toList());
  }

  private void run(Targets targets) throws IOException, InterruptedException {
    firstQueries(WARM_UPS, new ArrayList<>());
    List<Double> alone = new ArrayList<>();
    List<Double> beside = new ArrayList<>();
    double cancelled = 0;
    for (int round = 0; round < ROUNDS; round++) {
      firstQueries(QUERIES, alone);
      RunningQuery slow = heavy.queryAsync(CROSS_JOIN);
      awaitRunning(1);
      firstQueries(QUERIES, beside);
      cancelled = Math.max(cancelled, secondsToStop(() -> slow.cancel(true)));
    }
    double killed = secondsAfterKill();
    double large = secondsAfterCancel(LARGE_CUBE, 3000);
    double search = secondsAfterCancel(LONG_SEARCH, 1500);

    System.out.printf(
        Locale.ROOT,
        "A first query on a small table: %.0f ms alone, %.0f ms beside the cross join%n",
        1e3 * median(alone),
        1e3 * median(beside));
    targets.atMost("Wrong answers", wrong, 0, "");
    targets.atMost("Beside the cross join, against alone", median(beside) / median(alone), 3, "x");
    targets.atMost("The cross join stops after a cancel", cancelled, 2, "s");
    targets.atMost("The cross join stops after its client is killed", killed, 2, "s");
    targets.atMost("A cube of 7 million cells stops after a cancel", large, 2, "s");
    targets.atMost("A plan search stops after a cancel", search, 2, "s");
  }

  /** Each has another public constant, and so is a new template. */
  private void firstQueries(int count, List<Double> seconds) {
    for (int i = 0; i < count; i++) {
      int skipped = templates++;
      long start = System.nanoTime();
      Object answer =
          light
              .query("SELECT SUM(x) FROM s WHERE x > 4 AND id >= PUBLIC(" + skipped + ")")
              .rows()
              .get(0)
              .get(0);
      seconds.add((System.nanoTime() - start) / 1e9);
      int sum = IntStream.range(skipped, SMALL_ROWS).map(id -> id % 10).filter(x -> x > 4).sum();
      wrong += String.valueOf(answer).equals(Integer.toString(sum)) ? 0 : 1;
    }
  }

  private double secondsAfterCancel(String sql, long runMillis) throws InterruptedException {
    RunningQuery slow = heavy.queryAsync(sql);
    awaitRunning(1);
    Thread.sleep(runMillis);
    return secondsToStop(() -> slow.cancel(true));
  }

  private double secondsAfterKill() throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "sql",
                CROSS_JOIN)
            .inheritIO();
    command.environment().putAll(heavyVariables);
    Process client = command.start();
    awaitRunning(1);
    Thread.sleep(1000);
    return secondsToStop(client::destroyForcibly);
  }

  private double secondsToStop(Runnable abandon) throws InterruptedException {
    String cancelled = "tacit_plan_run_seconds_count.*cancelled";
    double before = service.metric(cancelled);
    long start = System.nanoTime();
    abandon.run();
    awaitRunning(0);
    double seconds = (System.nanoTime() - start) / 1e9;
    if (service.metric(cancelled) != before + 1) {
      throw new IllegalStateException("The planning ended by itself, so nothing was measured");
    }
    return seconds;
  }

  private void awaitRunning(int plans) throws InterruptedException {
    long start = System.nanoTime();
    while (service.metric("tacit_plans_running") != plans) {
      if (System.nanoTime() - start > LONGEST_WAIT.toNanos()) {
        throw new IllegalStateException("The service never came to " + plans + " running plans");
      }
      Thread.sleep(20);
    }
  }

  private static double median(List<Double> seconds) {
    return Series.medianOf(seconds.stream().mapToDouble(Double::doubleValue));
  }
}
