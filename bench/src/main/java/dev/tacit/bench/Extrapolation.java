package dev.tacit.bench;

import dev.tacit.bench.Baselines.Reduction;
import java.util.List;

/** The line through two runs of one of HADES's reductions: a fixed cost, and one for each chunk. */
record Extrapolation(Reduction small, Reduction large) {
  Extrapolation {
    if (large.chunks() <= small.chunks() || large.chunkSeconds() <= small.chunkSeconds()) {
      throw new IllegalArgumentException("No rising line goes from " + small + " to " + large);
    }
  }

  /** One for each reduction that ran at both sizes. */
  static List<Extrapolation> of(List<Reduction> small, List<Reduction> large) {
    return small.stream()
        .flatMap(
            from ->
                large.stream()
                    .filter(to -> to.name().equals(from.name()))
                    .map(to -> new Extrapolation(from, to)))
        .toList();
  }

  /**
   * A chunk costs the same however few rows it holds. The slope leaves out the cache of rotations,
   * whose time may drift by more than a chunk takes.
   */
  double cpuSeconds(long rows, int rowsPerChunk) {
    long chunks = (rows + rowsPerChunk - 1) / rowsPerChunk;
    double each = (large.chunkSeconds() - small.chunkSeconds()) / (large.chunks() - small.chunks());
    return small.cpuSeconds() + each * (chunks - small.chunks());
  }
}
