package dev.tacit.sdk.finish;

import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Combines any stretch of some values in logarithmic time, as a segment tree. It skips NULLs. */
final class RangeTotals {
  private final @Nullable Object[] nodes;
  private final BinaryOperator<Object> combine;

  /** {@code combine} must not care for the order of the values. */
  RangeTotals(List<@Nullable Object> values, BinaryOperator<Object> combine) {
    this.combine = combine;
    nodes = new Object[2 * values.size()];
    System.arraycopy(values.toArray(), 0, nodes, values.size(), values.size());
    for (int node = values.size() - 1; node > 0; node--) {
      nodes[node] = both(nodes[2 * node], nodes[2 * node + 1]);
    }
  }

  @Nullable Object over(List<Frames.Span> spans) {
    Object total = null;
    for (Frames.Span span : spans) {
      int low = span.from() + nodes.length / 2;
      for (int high = span.to() + nodes.length / 2; low < high; low /= 2, high /= 2) {
        total = low % 2 == 1 ? both(total, nodes[low++]) : total;
        total = high % 2 == 1 ? both(total, nodes[--high]) : total;
      }
    }
    return total;
  }

  private @Nullable Object both(@Nullable Object a, @Nullable Object b) {
    return a == null ? b : b == null ? a : combine.apply(a, b);
  }
}
