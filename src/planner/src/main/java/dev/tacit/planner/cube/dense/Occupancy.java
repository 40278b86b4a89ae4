package dev.tacit.planner.cube.dense;

import dev.tacit.planner.cube.Cube;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Axis;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Estimates the share of a dense contraction's tiles that hold a cell. It is small where a group
 * spans little of an axis, as a year does of its dates.
 */
final class Occupancy {
  private final Cube cube;
  private final Map<Axis, int[][]> ends = new HashMap<>();
  private final Map<Map.Entry<Axis, Integer>, Double> spans = new HashMap<>();

  Occupancy(Cube cube) {
    this.cube = cube;
  }

  /** For one side of the matrix, cut into that many stretches, with so many groups in a block. */
  double of(List<Axis> side, int stretches, int groups) {
    // The first axis varies slowest, so a stretch of it is a stretch of the side.
    return side.isEmpty() || groups >= cube.groups()
        ? 1
        : Math.min(
            1,
            spans.computeIfAbsent(Map.entry(side.get(0), groups), key -> span(side.get(0), groups))
                + 1.0 / stretches);
  }

  private double span(Axis axis, int groups) {
    int[][] both = ends.computeIfAbsent(axis, this::ends);
    return IntStream.range(0, Powers.cover(cube.groups(), groups))
            .mapToDouble(
                block -> {
                  int from = block * groups;
                  int to = Math.min(cube.groups(), from + groups);
                  return Math.max(
                      0,
                      Arrays.stream(both[1], from, to).max().orElseThrow()
                          - Arrays.stream(both[0], from, to).min().orElseThrow());
                })
            .average()
            .orElseThrow()
        / axis.extent();
  }

  /** Each group's first position, and the one after its last. */
  private int[][] ends(Axis axis) {
    int[][] both = new int[2][cube.groups()];
    Arrays.fill(both[0], axis.extent());
    IntUnaryOperator positions = cube.positions(List.of(axis));
    for (int cell = 0; cell < cube.cells(); cell++) {
      Deadline.check(cell);
      int group = cube.group(cell);
      both[0][group] = Math.min(both[0][group], positions.applyAsInt(cell));
      both[1][group] = Math.max(both[1][group], positions.applyAsInt(cell) + 1);
    }
    return both;
  }
}
