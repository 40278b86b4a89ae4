package dev.tacit.planner.scan.column;

import java.util.ArrayList;
import java.util.List;

/**
 * One position along an axis of a scan's results, as factors of what is summed there.
 *
 * @param bound the most that their product can be on a row; it is never negative
 */
public record AxisEntry(List<RowValue> factors, long bound) {
  public static AxisEntry of(List<RowValue> masks) {
    return new AxisEntry(masks, 1);
  }

  public static List<AxisEntry> each(List<RowValue> masks) {
    return masks.stream().map(mask -> of(List.of(mask))).toList();
  }

  /** The cell of a position in the product of the axes; the last varies fastest. */
  public static AxisEntry at(List<List<AxisEntry>> axes, int position) {
    List<RowValue> factors = new ArrayList<>();
    long bound = 1;
    for (int i = axes.size() - 1, rest = position; i >= 0; rest /= axes.get(i--).size()) {
      AxisEntry cell = axes.get(i).get(rest % axes.get(i).size());
      factors.addAll(0, cell.factors);
      bound *= cell.bound;
    }
    return new AxisEntry(factors, bound);
  }

  public static double count(List<List<AxisEntry>> axes) {
    return axes.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
  }
}
