package dev.tacit.planner.scan;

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
record Arrangement(int split, List<Wire> leftMasks, List<Wire> rightMasks, boolean joint) {
  /** A result: the sum of left times right, of which each term is at most {@code bound}. */
  record Result(int index, Wire left, Wire right, long bound) {}

  /** The ways worth trying at a split. The first has all masks meet the keys. */
  static List<Arrangement> all(List<Wire> masks, List<List<Cell>> axes, int split) {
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
      int split, List<Wire> masks, List<List<Cell>> axes, boolean joint) {
    List<Wire> left = new ArrayList<>();
    List<Wire> right = new ArrayList<>();
    double leftWeight = weight(axes.subList(0, split));
    double rightWeight = weight(axes.subList(split, axes.size()));
    for (Wire mask : masks.stream().sorted(Comparator.comparingInt(wire -> -wire.depth)).toList()) {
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
  List<Result> results(Graph graph, List<List<Cell>> axes, int first, int end) {
    List<List<Cell>> leftAxes = axes.subList(0, split);
    List<List<Cell>> rightAxes = axes.subList(split, axes.size());
    int width = (int) Cell.count(rightAxes);
    Map<Integer, Wire> lefts = new HashMap<>();
    Map<Integer, Wire> rights = new HashMap<>();
    return IntStream.range(first, end)
        .mapToObj(
            index ->
                new Result(
                    index,
                    lefts.computeIfAbsent(
                        index / width, at -> side(graph, leftMasks, Cell.at(leftAxes, at))),
                    rights.computeIfAbsent(
                        index % width, at -> side(graph, rightMasks, Cell.at(rightAxes, at))),
                    Cell.at(axes, index).bound()))
        .filter(result -> !result.left.isZero() && !result.right.isZero())
        .toList();
  }

  private Wire side(Graph graph, List<Wire> masks, Cell cell) {
    return joint
        ? graph.product(Stream.concat(masks.stream(), cell.factors().stream()).toList())
        : graph.times(graph.product(masks), graph.product(cell.factors()));
  }

  /** Factors fit a product of depth d if their weights add up to at most 2^d. */
  private static double weight(Wire wire) {
    return Math.scalb(1.0, wire.depth);
  }

  private static double weight(List<List<Cell>> axes) {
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
