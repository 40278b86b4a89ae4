package dev.tacit.bench;

import static dev.tacit.bench.ServiceProcess.cpuSeconds;

import dev.tacit.reference.PlainDatabase;
import dev.tacit.reference.Ties;
import dev.tacit.sdk.Explanation;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** Times queries on a service and on DuckDB, and checks every answer. */
record Trials(ServiceProcess service, TacitClient client, PlainDatabase plain) {
  /** Two ticks of a process's clock. */
  private static final Duration QUIET = Duration.ofMillis(20);

  private static final int QUIET_POLLS = 10;

  /** A first run, warm-ups and repeats, each with the next text. */
  Series series(Supplier<String> texts, int warmUps, int repeats) throws SQLException {
    List<Series.Run> runs = new ArrayList<>();
    for (int i = 0; i < 1 + warmUps + repeats; i++) {
      runs.add(run(texts.get()));
    }
    return seriesOf(runs, warmUps);
  }

  /** A series with as many runs as the time of its second allows. */
  Series pacedSeries(Supplier<String> texts) throws SQLException {
    List<Series.Run> runs = new ArrayList<>(List.of(run(texts.get()), run(texts.get())));
    Pace pace = Pace.of(runs.get(1).seconds());
    while (runs.size() < pace.runs()) {
      runs.add(run(texts.get()));
    }
    return seriesOf(runs, pace.warmUps());
  }

  /** Asks for the estimate only now, since {@code explain} would warm a first run. */
  Series seriesOf(List<Series.Run> runs, int warmUps) {
    double estimate = estimatedCpu(client.explain(runs.get(0).sql()));
    return new Series(runs.get(0), warmUps, runs.subList(1 + warmUps, runs.size()), estimate);
  }

  static double estimatedCpu(Explanation plan) {
    return plan.steps().stream()
        .flatMap(step -> step.rounds().stream())
        .mapToDouble(Explanation.Round::cpuSeconds)
        .sum();
  }

  Series.Run run(String sql) throws SQLException {
    double serviceStart = cpuSeconds(service.handle());
    double clientStart = cpuSeconds(ProcessHandle.current());
    long start = System.nanoTime();
    QueryResult answer = client.query(sql);
    double seconds = (System.nanoTime() - start) / 1e9;
    // DuckDB shares the client's process, so it runs only once the clocks are read.
    double serviceCpu = cpuSeconds(service.handle()) - serviceStart;
    double clientCpu = cpuSeconds(ProcessHandle.current()) - clientStart;
    awaitQuiet();
    // A slow query has too few repeats for DuckDB's median, so each takes one of its own.
    double plainSeconds = plainSeconds(sql, seconds > Pace.SLOW_SECONDS ? 5 : 1);
    if (!Ties.matches(plain, sql, answer)) {
      throw new IllegalStateException("The answer differs from DuckDB's for\n" + sql);
    }
    return new Series.Run(sql, seconds, serviceCpu, clientCpu, plainSeconds, answer.stats());
  }

  /** Compiling, and refilling the pool of zeros, go on after an answer and would slow DuckDB. */
  private void awaitQuiet() {
    double used = -1;
    for (int poll = 0; poll < QUIET_POLLS; poll++) {
      double now = service.cpuSecondsWithClient();
      if (now == used) {
        return;
      }
      used = now;
      LockSupport.parkNanos(QUIET.toNanos());
    }
  }

  private double plainSeconds(String sql, int runs) throws SQLException {
    DoubleStream.Builder seconds = DoubleStream.builder();
    for (int i = 0; i < runs; i++) {
      long start = System.nanoTime();
      plain.query(sql);
      seconds.add((System.nanoTime() - start) / 1e9);
    }
    return Series.medianOf(seconds.build());
  }
}
