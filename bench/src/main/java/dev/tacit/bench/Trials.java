package dev.tacit.bench;

import dev.tacit.distribution.PlainDatabase;
import dev.tacit.distribution.Ties;
import dev.tacit.sdk.QueryResult;
import dev.tacit.sdk.TacitClient;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Times queries on a service and on DuckDB, and checks every answer. */
record Trials(ServiceProcess service, TacitClient client, PlainDatabase plain) {
  /** An answer that differs from DuckDB's. */
  static final class WrongAnswer extends RuntimeException {
    private static final long serialVersionUID = 1L;

    WrongAnswer(String sql) {
      super("The answer differs from DuckDB's for\n" + sql);
    }
  }

  /** A first run, warm-ups and repeats, each with the next text. */
  Series series(Supplier<String> texts, int warmUps, int repeats) throws SQLException {
    List<Series.Run> runs = new ArrayList<>();
    for (int i = 0; i < 1 + warmUps + repeats; i++) {
      runs.add(run(texts.get()));
    }
    return new Series(runs.get(0), runs.subList(1 + warmUps, runs.size()));
  }

  Series.Run run(String sql) throws SQLException {
    double serviceStart = cpuSeconds(service.handle());
    double clientStart = cpuSeconds(ProcessHandle.current());
    long start = System.nanoTime();
    QueryResult answer = client.query(sql);
    Series.Run run =
        new Series.Run(
            sql,
            (System.nanoTime() - start) / 1e9,
            cpuSeconds(service.handle()) - serviceStart,
            cpuSeconds(ProcessHandle.current()) - clientStart,
            // DuckDB shares the client's process, so it runs only once the clocks are read.
            plainSeconds(sql),
            answer.stats());
    if (!Ties.matches(plain, sql, answer)) {
      throw new WrongAnswer(sql);
    }
    return run;
  }

  double plainSeconds(String sql) throws SQLException {
    long start = System.nanoTime();
    plain.query(sql);
    return (System.nanoTime() - start) / 1e9;
  }

  private static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().map(Duration::toNanos).orElseThrow() / 1e9;
  }
}
