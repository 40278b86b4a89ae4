package dev.tacit.circuit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** Joins many values two at a time, at the least depth. */
public final class Balancing {
  private Balancing() {}

  /**
   * Joins the two shallowest each time, as in a Huffman tree. Of equals, the older goes first.
   *
   * @param values at least one
   */
  public static <W> W shallowestFirst(
      List<W> values, Comparator<W> byDepth, BinaryOperator<W> join) {
    List<W> made = new ArrayList<>(values);
    Queue<Integer> open =
        new PriorityQueue<>(
            Comparator.<Integer, W>comparing(made::get, byDepth).thenComparing(index -> index));
    IntStream.range(0, made.size()).forEach(open::add);
    while (open.size() > 1) {
      made.add(join.apply(made.get(open.remove()), made.get(open.remove())));
      open.add(made.size() - 1);
    }
    return made.get(open.remove());
  }

  /** The depth of such a join, of values of those depths; 0 for none. */
  public static int depth(IntStream depths) {
    List<Integer> all = depths.boxed().toList();
    return all.isEmpty()
        ? 0
        : shallowestFirst(all, Comparator.<Integer>naturalOrder(), (a, b) -> Math.max(a, b) + 1);
  }
}
