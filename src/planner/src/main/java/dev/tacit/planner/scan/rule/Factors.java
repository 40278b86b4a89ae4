package dev.tacit.planner.scan.rule;

import dev.tacit.planner.rel.Rows;
import dev.tacit.planner.scan.column.AxisEntry;
import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/**
 * What some rows are as a product: the masks that all results share, and the axes that tell them
 * apart.
 */
record Factors(List<RowValue> masks, List<List<AxisEntry>> axes) {
  static Factors of(RelNode rows, RowGraph graph) {
    RelNode node = rows.stripped();
    if (node instanceof Rows) {
      return new Factors(List.of(), List.of());
    }
    Factors below = of(node.getInput(0), graph);
    if (node instanceof RowMasks own) {
      return below.and(
          own.chained ? own.masks.stream().reduce(graph::times).stream().toList() : own.masks,
          List.of());
    }
    List<List<AxisEntry>> keys = ((Keys) node).axes;
    if (below.masks.isEmpty()) {
      return below.and(List.of(), keys);
    }
    RowValue mask = graph.product(below.masks);
    UnaryOperator<AxisEntry> masked =
        entry ->
            new AxisEntry(
                List.of(graph.times(mask, graph.product(entry.factors()))), entry.bound());
    return new Factors(List.of(), below.axes)
        .and(List.of(), keys.stream().map(axis -> axis.stream().map(masked).toList()).toList());
  }

  Factors and(List<RowValue> moreMasks, List<List<AxisEntry>> moreAxes) {
    return new Factors(
        Stream.concat(masks.stream(), moreMasks.stream()).toList(),
        Stream.concat(axes.stream(), moreAxes.stream()).toList());
  }
}
