package dev.tacit.circuit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * How some digits of a number stand to those of another.
 *
 * @param beyond 1 where they are on the wanted side, which is above or below
 * @param equal 1 where they are the same
 */
public record DigitOrder<W>(W beyond, W equal) {
  /**
   * Joins the orders of adjacent digits, given from the lowest, the shallowest pairs first. The
   * high digits decide unless they are equal, and the two cases are disjoint, so they add up.
   */
  public static <W> DigitOrder<W> merge(
      List<DigitOrder<W>> digits,
      BinaryOperator<W> add,
      BinaryOperator<W> times,
      ToIntFunction<W> depth) {
    List<DigitOrder<W>> rest = new ArrayList<>(digits);
    while (rest.size() > 1) {
      int at =
          IntStream.range(0, rest.size() - 1)
              .boxed()
              .min(
                  Comparator.comparingInt(
                      i ->
                          Math.max(
                              depth.applyAsInt(rest.get(i).equal),
                              depth.applyAsInt(rest.get(i + 1).equal))))
              .orElseThrow();
      DigitOrder<W> low = rest.remove(at);
      DigitOrder<W> high = rest.get(at);
      rest.set(
          at,
          new DigitOrder<>(
              add.apply(high.beyond, times.apply(high.equal, low.beyond)),
              times.apply(high.equal, low.equal)));
    }
    return rest.get(0);
  }
}
