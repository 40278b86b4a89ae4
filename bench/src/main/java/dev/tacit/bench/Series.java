package dev.tacit.bench;

import dev.tacit.sdk.QueryResult;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The runs of one query in one service process.
 *
 * @param first plans the query, and uploads the keys that the service lacks
 */
record Series(Run first, List<Run> repeats) {
  /** Wall time at the client, and the CPU time of both processes within it. */
  record Run(double seconds, double serviceCpu, double clientCpu, QueryResult.Stats stats) {
    double cpu() {
      return serviceCpu + clientCpu;
    }
  }

  double median(ToDoubleFunction<Run> figure) {
    return repeats.stream().mapToDouble(figure).sorted().toArray()[repeats.size() / 2];
  }

  double seconds() {
    return median(Run::seconds);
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
}
