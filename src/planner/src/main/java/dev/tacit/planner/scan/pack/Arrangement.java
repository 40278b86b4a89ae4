package dev.tacit.planner.scan.pack;

import dev.tacit.planner.scan.column.AxisEntry;
import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One way to split the factors of every result into the two sides of its last product. That product
 * is summed over the chunks without relinearizing, so a scan pays for its sides and hardly for its
 * results.
 *
 * @param split the axes before this go left
 * @param joint whether masks may meet the axes' factors before each other, which saves depth and
 *     costs products
 */
record Arrangement(int split, List<RowValue> leftMasks, List<RowValue> rightMasks, boolean joint) {
  /** A result: the sum of left times right, of which each term is at most {@code bound}. */
  record Result(int index, RowValue left, RowValue right, long bound) {}

  /** The ways worth trying at a split. The first has all masks meet the keys. */
  static List<Arrangement> all(List<RowValue> masks, List<List<AxisEntry>> axes, int split) {
    return Stream.of(false, true)
        .flatMap(
            joint ->
                Stream.of(
                    new Arrangement(split, masks, List.of(), joint),
                    new Arrangement(split, List.of(), masks, joint),
                    balanced(split, masks, axes, joint),
                    balanced(0, masks, axes, joint)))
        .distinct()
        .toList();
  }

  /** Gives each mask, from the deepest, to the side that is lighter so far. */
  private static Arrangement balanced(
      int split, List<RowValue> masks, List<List<AxisEntry>> axes, boolean joint) {
    List<RowValue> left = new ArrayList<>();
    List<RowValue> right = new ArrayList<>();
    double leftWeight = weight(axes.subList(0, split));
    double rightWeight = weight(axes.subList(split, axes.size()));
    for (RowValue mask :
        masks.stream().sorted(Comparator.comparingInt(value -> -value.depth)).toList()) {
      if (leftWeight <= rightWeight) {
        left.add(mask);
        leftWeight += weight(mask);
      } else {
        right.add(mask);
        rightWeight += weight(mask);
      }
    }
    return new Arrangement(split, left, right, joint);
  }

  /** The results from {@code first} up to {@code end}, but for those that are always zero. */
  List<Result> results(RowGraph graph, List<List<AxisEntry>> axes, int first, int end) {
    List<List<AxisEntry>> leftAxes = axes.subList(0, split);
    List<List<AxisEntry>> rightAxes = axes.subList(split, axes.size());
    int width = (int) AxisEntry.count(rightAxes);
    Map<Integer, RowValue> lefts = new HashMap<>();
    Map<Integer, RowValue> rights = new HashMap<>();
    return IntStream.range(first, end)
        .mapToObj(
            index ->
                new Result(
                    index,
                    lefts.computeIfAbsent(
                        index / width, at -> side(graph, leftMasks, AxisEntry.at(leftAxes, at))),
                    rights.computeIfAbsent(
                        index % width, at -> side(graph, rightMasks, AxisEntry.at(rightAxes, at))),
                    AxisEntry.at(axes, index).bound()))
        .filter(result -> !result.left.isZero() && !result.right.isZero())
        .toList();
  }

  private RowValue side(RowGraph graph, List<RowValue> masks, AxisEntry cell) {
    return joint
        ? graph.product(Stream.concat(masks.stream(), cell.factors().stream()).toList())
        : graph.times(graph.product(masks), graph.product(cell.factors()));
  }

  /** Factors fit a product of depth d if their weights add up to at most 2^d. */
  private static double weight(RowValue value) {
    return Math.scalb(1.0, value.depth);
  }

  private static double weight(List<List<AxisEntry>> axes) {
    return axes.stream()
        .mapToDouble(
            axis ->
                axis.stream()
                    .mapToDouble(
                        cell -> cell.factors().stream().mapToDouble(Arrangement::weight).sum())
                    .max()
                    .orElse(0))
        .sum();
  }
}
