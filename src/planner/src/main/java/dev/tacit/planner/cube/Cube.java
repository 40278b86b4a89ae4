package dev.tacit.planner.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Measure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Partial aggregates by group and by the values that meet a secret. That of public tables never
 * leaves the service.
 */
public final class Cube {
  private final List<Coded> dimensions;
  private final Condition condition;
  private final int groups;
  private final int[] group;
  private final List<Fact> facts;
  private final @Nullable Capacity capacity;

  /**
   * The most cells that a cube may have, in all and in one group. Its circuit follows these and
   * never its cells.
   */
  public record Capacity(int cells, int perGroup) {}

  /**
   * One measure's value in each cell.
   *
   * @param bound no result is larger in magnitude, whatever the secrets
   */
  public record Fact(Measure.Role role, Residues values, double bound) {
    static Fact of(Measure.Role role, Sums sums, int[] group, int groups) {
      return new Fact(role, sums, sums.bound(group, groups));
    }
  }

  public Cube(
      List<Coded> dimensions, Condition condition, int groups, int[] group, List<Fact> facts) {
    this(dimensions, condition, groups, group, facts, null);
  }

  public Cube(
      List<Coded> dimensions,
      Condition condition,
      int groups,
      int[] group,
      List<Fact> facts,
      @Nullable Capacity capacity) {
    this.capacity = capacity;
    this.dimensions = dimensions;
    this.condition = condition;
    this.groups = groups;
    this.group = group;
    this.facts = facts;
  }

  /** The cube with one more dimension, which is compared with what the client chose. */
  Cube and(Coded dimension, Comparison comparison, int length) {
    List<Condition> parts = new ArrayList<>(condition.parts());
    parts.add(new Condition.Compare(new Atom(dimensions.size(), comparison, Atom.CHOSEN, length)));
    return new Cube(
        Stream.concat(dimensions.stream(), Stream.of(dimension)).toList(),
        new Condition.And(parts),
        groups,
        group,
        facts);
  }

  /** The same cells under an equivalent condition. */
  public Cube under(Condition.And other) {
    return new Cube(dimensions, other, groups, group, facts, capacity);
  }

  /** Whether each group has at most one cell, which always matches. */
  public boolean plain() {
    return dimensions.isEmpty()
        && IntStream.of(group).collect(BitSet::new, BitSet::set, BitSet::or).cardinality()
            == group.length;
  }

  /**
   * The same cells with other facts, under a flag that the client gives for each of so many points.
   */
  public Cube flagged(IntToLongFunction point, long points, List<Fact> results) {
    return new Cube(
        List.of(Coded.numbers(IntStream.range(0, cells()).mapToLong(point), points)),
        new Condition.And(List.of(new Condition.IsTrue(0))),
        groups,
        group,
        results);
  }

  public int cells() {
    return group.length;
  }

  /** Null if its circuit may follow its cells. */
  public @Nullable Capacity capacity() {
    return capacity;
  }

  /** The cells to reckon its costs with. */
  public int pricedCells() {
    return capacity == null ? cells() : capacity.cells;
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

  /** Each cell's point in the product of the axes; the last varies fastest. */
  public IntUnaryOperator positions(List<Axis> axes) {
    IntUnaryOperator point = cell -> 0;
    for (Axis axis : axes) {
      IntUnaryOperator higher = point;
      IntUnaryOperator own = dimensions.get(axis.dimension()).positions(axis);
      int extent = axis.extent();
      point =
          axis.equals(axes.get(0))
              ? own
              : cell -> higher.applyAsInt(cell) * extent + own.applyAsInt(cell);
    }
    return point;
  }

  /** The same cells under two parts of the condition. */
  public record Parted(Cube byGroup, Cube byCell) {}

  /**
   * Parts the conjuncts on which each group's cells agree from the rest, if there are both kinds.
   */
  public Optional<Parted> parted() {
    Map<Boolean, List<Condition>> parts =
        condition.parts().stream()
            .collect(
                Collectors.partitioningBy(
                    part -> part.dimensions().stream().allMatch(this::sameWithinGroups)));
    Function<Boolean, Cube> under =
        agreed -> under(new Condition.And(requireNonNull(parts.get(agreed))));
    return parts.containsValue(List.of())
        ? Optional.empty()
        : Optional.of(new Parted(under.apply(true), under.apply(false)));
  }

  private boolean sameWithinGroups(int dimension) {
    int[] members = new int[groups];
    IntStream.range(0, cells()).forEach(cell -> members[group[cell]] = cell);
    return dimensions.get(dimension).follows(group, members);
  }

  /** Those cells, without their groups and measures. */
  public Cube coordinates(int[] cells) {
    return new Cube(
        dimensions.stream().map(dimension -> dimension.select(cells)).toList(),
        condition,
        1,
        new int[cells.length],
        List.of());
  }

  /** About the heap that the cube and its seating take. */
  public long bytes() {
    return 12L * cells()
        + dimensions.stream().mapToLong(Coded::bytes).sum()
        + facts.stream().mapToLong(fact -> fact.values.bytes()).sum();
  }
}
