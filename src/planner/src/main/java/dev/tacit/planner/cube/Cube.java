package dev.tacit.planner.cube;

import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Measure;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Partial aggregates by group and by the values that meet a secret. It never leaves the service.
 */
public final class Cube {
  private final List<Coded> dimensions;
  private final Condition condition;
  private final int groups;
  private final int[] group;
  private final List<Fact> facts;

  /**
   * One measure's value in each cell.
   *
   * @param bound no result is larger in magnitude, whatever the secrets
   */
  public record Fact(Measure.Role role, Sums sums, double bound) {}

  Cube(
      List<Coded> dimensions,
      Condition condition,
      int groups,
      int[] group,
      List<Map.Entry<Measure.Role, Sums>> measures) {
    this.dimensions = dimensions;
    this.condition = condition;
    this.groups = groups;
    this.group = group;
    this.facts =
        measures.stream()
            .map(m -> new Fact(m.getKey(), m.getValue(), m.getValue().bound(group, groups)))
            .toList();
  }

  public int cells() {
    return group.length;
  }

  public List<Coded> dimensions() {
    return dimensions;
  }

  public Condition condition() {
    return condition;
  }

  public int groups() {
    return groups;
  }

  public int group(int cell) {
    return group[cell];
  }

  public List<Fact> facts() {
    return facts;
  }

  /** Each cell's position on an axis. */
  public IntUnaryOperator positions(Axis axis) {
    return dimensions.get(axis.dimension()).positions(axis);
  }

  /** About the heap that the cube and its seating take. */
  public long bytes() {
    return 12L * cells()
        + dimensions.stream().mapToLong(Coded::bytes).sum()
        + facts.stream().mapToLong(fact -> fact.sums.bytes()).sum();
  }
}
