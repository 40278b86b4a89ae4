package dev.tacit.protocol.plan;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/** How the one round of a plan on an aggregates-only table keeps its rows from showing. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "form")
public sealed interface Safeguard {
  /**
   * Each aggregate comes back times a factor, which is zero if it is over too few rows.
   *
   * @param stride how many results each group has
   */
  record Minimum(int stride, List<Part> parts) implements Safeguard {}

  /**
   * Where one of the template's aggregates is in a reply.
   *
   * @param measure its position among the round's measures, and then that of its factor
   * @param result among those of its group
   * @param scale its places after the point
   */
  record Part(int measure, int factor, int result, int scale) {}

  /**
   * Each result comes back with discrete Laplace noise. For a percentile, the results of a group
   * are the counts of the top level of a tree and then those of its leaves.
   *
   * @param scales that of each measure's noise, in units of its last digit
   */
  record Noise(List<Double> scales) implements Safeguard {
    /** What a measure's noise passes, in either direction, with no more than that probability. */
    public long margin(int measure, double probability) {
      double scale = scales.get(measure);
      return (long) Math.floor(scale * Math.log(2 / (probability * (1 + Math.exp(-1 / scale)))));
    }
  }
}
