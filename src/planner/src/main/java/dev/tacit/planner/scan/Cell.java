package dev.tacit.planner.scan;

import java.util.ArrayList;
import java.util.List;

/**
 * One position along an axis of a scan's results, as factors of what is summed there.
 *
 * @param bound the most that their product can be on a row; it is never negative
 */
record Cell(List<Wire> factors, long bound) {
  static Cell of(List<Wire> masks) {
    return new Cell(masks, 1);
  }

  static List<Cell> each(List<Wire> masks) {
    return masks.stream().map(mask -> of(List.of(mask))).toList();
  }

  /** The cell of a position in the product of the axes; the last varies fastest. */
  static Cell at(List<List<Cell>> axes, int position) {
    List<Wire> factors = new ArrayList<>();
    long bound = 1;
    for (int i = axes.size() - 1, rest = position; i >= 0; rest /= axes.get(i--).size()) {
      Cell cell = axes.get(i).get(rest % axes.get(i).size());
      factors.addAll(0, cell.factors);
      bound *= cell.bound;
    }
    return new Cell(factors, bound);
  }

  static double count(List<List<Cell>> axes) {
    return axes.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
  }
}
