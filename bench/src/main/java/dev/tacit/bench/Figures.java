package dev.tacit.bench;

import java.util.Comparator;
import java.util.List;

/** The tables, charts and target that all the end-to-end benchmarks share. */
final class Figures {
  private static final double ESTIMATE_FACTOR = 2;

  private Figures() {}

  /** First runs. CPU is both sides', and the bytes include keys and the plan. */
  static Table<Measured> cold(String title, List<Measured> rows) {
    return new Table<>(title, rows)
        .text("Query", Measured::name)
        .number("Wall ms", 0, row -> 1e3 * row.series().first().seconds())
        .number("CPU ms", 0, row -> 1e3 * row.series().first().cpu())
        .number("Client's ms", 0, row -> 1e3 * row.series().first().clientCpu())
        .number("Rounds", 0, row -> row.series().first().stats().rounds())
        .number("Sent MB", 2, row -> row.series().first().stats().bytesSent() / 1e6)
        .number("Received MB", 2, row -> row.series().first().stats().bytesReceived() / 1e6)
        .number("Keys and plan MB", 2, row -> row.series().keyAndPlanBytes() / 1e6)
        .number("Service's peak MB", 0, row -> row.peakBytes() / 1e6);
  }

  /** Repeats with new constants, beside the estimate of their CPU. */
  static Table<Measured> seen(String title, List<Measured> rows) {
    return new Table<>(title, rows)
        .text("Query", Measured::name)
        .number("Warm-ups", 0, row -> row.series().warmUps())
        .number("Timed", 0, row -> row.series().repeats().size())
        .number("Wall ms", 1, row -> 1e3 * row.series().seconds())
        .number("CPU ms", 0, row -> 1e3 * row.series().cpu())
        .number("Estimate ms", 0, row -> 1e3 * row.series().estimatedCpu())
        .number("Estimate/CPU", 2, row -> row.series().estimateRatio())
        .number("Rounds", 0, row -> row.series().rounds())
        .number("Request MB", 2, row -> row.series().requestBytes() / 1e6)
        .number("Reply MB", 2, row -> row.series().replyBytes() / 1e6)
        .number("Service's peak MB", 0, row -> row.peakBytes() / 1e6);
  }

  static Table<Measured> seenBesideDuckDb(String title, List<Measured> rows) {
    return seen(title, rows)
        .number("DuckDB ms", 1, row -> 1e3 * row.series().plainSeconds())
        .number("Wall/DuckDB", 2, row -> row.series().seconds() / row.series().plainSeconds());
  }

  static Chart wallTimes(String name, String title, List<Measured> rows) {
    Chart chart = new Chart(name, title, "Wall time, ms");
    for (Measured row : rows) {
      chart
          .bar(row.name(), "Template seen", 1e3 * row.series().seconds())
          .bar(row.name(), "First run", 1e3 * row.series().first().seconds())
          .bar(row.name(), "Plain DuckDB", 1e3 * row.series().plainSeconds());
    }
    return chart;
  }

  /** Holds the estimate that is furthest off, whether high or low, to its target. */
  static void checkEstimates(List<Measured> rows, Targets targets) {
    rows.stream()
        .max(Comparator.comparingDouble(Figures::estimateError))
        .ifPresent(
            worst ->
                targets.atMost(
                    "Worst estimate: " + worst.name(), estimateError(worst), ESTIMATE_FACTOR, "x"));
  }

  private static double estimateError(Measured row) {
    double ratio = row.series().estimateRatio();
    return Math.max(ratio, 1 / ratio);
  }
}
