package dev.tacit.protocol.plan;

import java.util.List;

/** A formula to be evaluated at every point of the axes' product; the last axis varies fastest. */
public record Tabulation(List<Axis> axes, Formula formula) {
  public static long points(List<Axis> axes) {
    return axes.stream()
        .mapToLong(Axis::extent)
        .reduce(1, (a, b) -> Math.min(a * b, Integer.MAX_VALUE));
  }
}
