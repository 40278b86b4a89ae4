package dev.tacit.bench;

import dev.tacit.protocol.plan.AccessPath;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/** The first run of each query of a suite. */
record SuiteResult(String suite, List<Attempt> attempts) {
  /**
   * How many may be refused or slow, by suite. PostgreSQL's own tests have much that Tacit lacks.
   */
  private static final Map<String, Integer> SPARED =
      Map.of("tpcds", 9, "regress", Integer.MAX_VALUE);

  static Table<SuiteResult> table(List<SuiteResult> results) {
    return new Table<>(
            "First runs, under real encryption. Slow is over " + Attempt.SLOW_SECONDS + " s.",
            results)
        .text("Suite", SuiteResult::suite)
        .number("Exact", 0, result -> result.count(Attempt.Outcome.EXACT))
        .number("Refused", 0, result -> result.count(Attempt.Outcome.REFUSED))
        .number("Wrong", 0, result -> result.count(Attempt.Outcome.WRONG))
        .number("Slow", 0, result -> result.count(Attempt.Outcome.SLOW))
        .number("Mean s", 2, result -> result.exactSeconds().average().orElse(0))
        .number("Longest s", 1, result -> result.exactSeconds().max().orElse(0));
  }

  /** An exact answer counts only if it came within {@code seconds}. */
  static void check(List<SuiteResult> results, int seconds, Targets targets) {
    for (SuiteResult result : results) {
      int wanted = result.attempts.size() - SPARED.getOrDefault(result.suite, 0);
      if (wanted > 0) {
        targets.atLeast(
            "Exact within " + seconds + " s in " + result.suite,
            (double) result.exactSeconds().filter(taken -> taken <= seconds).count(),
            wanted,
            "");
      }
    }
    targets.atMost(
        "Wrong answers",
        results.stream().mapToInt(result -> result.count(Attempt.Outcome.WRONG)).sum(),
        0,
        "");
  }

  int steps(AccessPath path) {
    return attempts.stream().mapToInt(attempt -> attempt.steps(path)).sum();
  }

  private int count(Attempt.Outcome outcome) {
    return (int) attempts.stream().filter(attempt -> attempt.outcome() == outcome).count();
  }

  private DoubleStream exactSeconds() {
    return attempts.stream().filter(Attempt::exact).mapToDouble(Attempt::seconds);
  }
}
