package dev.tacit.bench;

import static dev.tacit.bench.PublicSession.QUERIES;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * TPC-H Q1, Q4 and Q6 on public tables of three sizes, over HTTP at 128-bit security, beside plain
 * in-memory DuckDB. Wall times are the client's, from the SQL text to the decrypted answer.
 */
public final class PublicBenchmark {
  static final Pace PACE = new Pace(Pace.MOST_WARM_UPS, 5);

  private final Report report = new Report();
  private final List<PublicSession> sessions = new ArrayList<>();

  private PublicBenchmark() {}

  public static void main(String[] args) {
    Arguments arguments =
        Arguments.orExit(args, new Arguments(1, List.of()), Arguments.LEAST_SCALE);
    PublicBenchmark benchmark = new PublicBenchmark();
    benchmark.report.runAndExit(() -> benchmark.run(arguments));
  }

  private void run(Arguments arguments) {
    for (double scale : arguments.sizes()) {
      report.attempt(
          "Scale factor " + scale,
          () -> {
            PublicSession session = PublicSession.measure(scale, PACE);
            sessions.add(session);
            if (scale == arguments.scale()) {
              checkTargets(session);
            }
          });
    }
    List<Measured> rows =
        QUERIES.stream()
            .flatMap(query -> sessions.stream().map(session -> session.row(query)))
            .toList();
    report.add(
        "Public tables, by their line items. Every answer equals DuckDB's, and no constants repeat."
            + "\nDuckDB runs each text after Tacit, warm-ups too. CPU is both sides'.");
    report.add(Figures.cold("Cold: Q1, Q4 and Q6 in turn, from a new service and client", rows));
    report.add(Figures.seenBesideDuckDb("Template seen", rows));
    report.add(Figures.wallTimes("public", "TPC-H on public tables, by line items", rows));
    Figures.checkEstimates(rows, report.targets());
  }

  private void checkTargets(PublicSession largest) {
    Targets targets = report.targets();
    double plain = total(largest, Series::plainSeconds);
    targets.atMost(
        "The three seen, against DuckDB", total(largest, Series::seconds) / plain, 0.6, "x");
    targets.atMost(
        "Q6 seen, against DuckDB",
        largest.of("Q6").seconds() / largest.of("Q6").plainSeconds(),
        2,
        "x");
    targets.atMost(
        "The three cold, against DuckDB",
        total(largest, series -> series.first().seconds()) / plain,
        15,
        "x");
    targets.atMost("Q6 request", largest.of("Q6").requestBytes() / 1e6, 4, "MB");
    targets.atMost("Q6 reply", largest.of("Q6").replyBytes() / 1e6, 4, "MB");
    targets.atMost("Service's peak memory", largest.peakBytes() / 1e9, 4, "GB");
  }

  private static double total(PublicSession session, ToDoubleFunction<Series> figure) {
    return session.queries().values().stream().mapToDouble(figure).sum();
  }
}
