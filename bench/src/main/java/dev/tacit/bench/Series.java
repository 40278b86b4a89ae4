package dev.tacit.bench;

import dev.tacit.sdk.QueryResult;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * The runs of one query in one service process.
 *
 * @param first plans the query, and uploads the keys that the service lacks
 * @param warmUps how many runs came between the first and the repeats
 * @param estimatedCpu the seconds that {@code explain} gives, over all steps and rounds
 */
record Series(Run first, int warmUps, List<Run> repeats, double estimatedCpu) {
  /** Wall time at the client, the CPU time of both processes within it, and DuckDB's wall time. */
  record Run(
      String sql,
      double seconds,
      double serviceCpu,
      double clientCpu,
      double plainSeconds,
      QueryResult.Stats stats) {
    double cpu() {
      return serviceCpu + clientCpu;
    }
  }

  double median(ToDoubleFunction<Run> figure) {
    return medianOf(repeats.stream().mapToDouble(figure));
  }

  static double medianOf(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted[sorted.length / 2];
  }

  double seconds() {
    return median(Run::seconds);
  }

  double plainSeconds() {
    return median(Run::plainSeconds);
  }

  /** Both sides' CPU for a repeat. It is a mean, since a process's clock ticks only every 10 ms. */
  double cpu() {
    return repeats.stream().mapToDouble(Run::cpu).average().orElseThrow();
  }

  double estimateRatio() {
    return estimatedCpu / cpu();
  }

  int rounds() {
    return repeats.get(0).stats.rounds();
  }

  long requestBytes() {
    return repeats.stream().mapToLong(run -> run.stats.bytesSent()).max().orElseThrow();
  }

  long replyBytes() {
    return repeats.stream().mapToLong(run -> run.stats.bytesReceived()).max().orElseThrow();
  }

  long keyBytes() {
    return Math.max(0, first.stats.bytesSent() - requestBytes());
  }

  /** What only the first run sends and receives. */
  long keyAndPlanBytes() {
    return keyBytes() + Math.max(0, first.stats.bytesReceived() - replyBytes());
  }
}
