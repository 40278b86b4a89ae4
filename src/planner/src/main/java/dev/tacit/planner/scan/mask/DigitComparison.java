package dev.tacit.planner.scan.mask;

import dev.tacit.circuit.DigitOrder;
import dev.tacit.planner.scan.column.Digit;
import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SecretScalars;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Masks of where a number is greater than another, and of where they are equal. */
public final class DigitComparison {
  private DigitComparison() {}

  /**
   * Compares digits, given from the lowest, with a secret. Each digit takes one scalar for each of
   * its values, which serves both masks.
   *
   * @param bound any integer, in the place value of the whole code
   */
  public static DigitOrder<RowValue> against(
      RowGraph graph, List<Digit> digits, Function<Owner, BigInteger> bound) {
    List<DigitOrder<RowValue>> parts = new ArrayList<>();
    for (Digit digit : digits) {
      boolean top = parts.size() == digits.size() - 1;
      // Scalar v + 1 says that the bound's digit is v. At the top, a negative bound has the digit
      // -1, and one past the last code has none.
      SecretScalars family =
          new SecretScalars(
              owner -> {
                BigInteger code = bound.apply(owner);
                int[] scalars = new int[digit.radix() + 1];
                if (code.signum() < 0) {
                  scalars[0] = 1;
                } else if (!top
                    || code.bitLength() <= digit.slice().shift() + digit.slice().bits()) {
                  scalars[digit.slice().of(code) + 1] = 1;
                }
                return scalars;
              });
      List<RowValue> greater = new ArrayList<>(digit.atLeast());
      greater.set(0, top ? greater.get(0) : graph.zero);
      parts.add(
          new DigitOrder<>(
              graph.lookup(greater, family),
              graph.lookup(
                  Stream.concat(Stream.of(graph.zero), digit.exactly().stream()).toList(),
                  family)));
    }
    return merge(graph, parts);
  }

  /** Compares one digit with another of the same radix. */
  static DigitOrder<RowValue> between(RowGraph graph, Digit digit, Digit other) {
    return new DigitOrder<>(
        graph.sum(
            IntStream.range(0, digit.radix())
                .mapToObj(v -> graph.times(other.positions().get(v), digit.atLeast().get(v + 1)))
                .toList()),
        graph.sum(
            IntStream.range(0, digit.radix())
                .mapToObj(v -> graph.times(other.positions().get(v), digit.positions().get(v)))
                .toList()));
  }

  /** Joins the orders of adjacent digits, given from the lowest. */
  static DigitOrder<RowValue> merge(RowGraph graph, List<DigitOrder<RowValue>> digits) {
    return DigitOrder.merge(digits, graph::add, graph::times, value -> value.depth);
  }

  /** The factors of 1 where the digits are those of a secret code. No row has the code null. */
  public static List<RowValue> equalTo(
      RowGraph graph, List<Digit> digits, Function<Owner, @Nullable BigInteger> secret) {
    return digits.stream()
        .map(
            digit ->
                graph.lookup(
                    digit.exactly(),
                    new SecretScalars(
                        owner -> {
                          BigInteger code = secret.apply(owner);
                          int[] scalars = new int[digit.radix()];
                          if (code != null) {
                            scalars[digit.slice().of(code)] = 1;
                          }
                          return scalars;
                        })))
        .toList();
  }
}
