package dev.tacit.bench;

import java.io.IOException;
import java.util.Locale;

/** U in seconds, timed on both sides of the queries because a machine's speed drifts. */
record Yardstick(double before, double after) {
  /** Takes the second timing. */
  static Yardstick since(double before) throws IOException {
    return new Yardstick(before, Baselines.unitSeconds());
  }

  double units(double cpuSeconds) {
    return cpuSeconds / mean();
  }

  private double mean() {
    return (before + after) / 2;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "U is %.1f ms: %.1f before the queries and %.1f after.",
        1e3 * mean(),
        1e3 * before,
        1e3 * after);
  }
}
