package dev.tacit.bench;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The mean wall time of one small operation. */
record Timing(String name, double micros) {
  /** After the name come GOMAXPROCS unless it is 1, the iterations, and the time of each. */
  private static final Pattern GO_RESULT =
      Pattern.compile("Benchmark(\\S+?)(?:-\\d+)?\\s+\\d+\\s+([\\d.]+) ns/op.*");

  /** The results among the lines of {@code go test -bench}. */
  static List<Timing> ofGoTest(List<String> lines) {
    List<Timing> timings =
        lines.stream()
            .map(GO_RESULT::matcher)
            .filter(Matcher::matches)
            .map(result -> new Timing(result.group(1), Double.parseDouble(result.group(2)) / 1e3))
            .toList();
    if (timings.isEmpty()) {
      throw new IllegalArgumentException("Go ran no benchmark: " + lines);
    }
    return timings;
  }
}
