package dev.tacit.planner.scan;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Masks of where a number is greater than another, and of where they are equal. */
record Ordering(Wire greater, Wire equal) {
  /**
   * Compares digits, given from the lowest, with a secret. Each digit takes one scalar for each of
   * its values, which serves both masks.
   *
   * @param bound any integer, in the place value of the whole code
   */
  static Ordering against(Graph graph, List<Digit> digits, Function<Owner, BigInteger> bound) {
    List<Ordering> parts = new ArrayList<>();
    for (Digit digit : digits) {
      boolean top = parts.size() == digits.size() - 1;
      // Scalar v + 1 says that the bound's digit is v. At the top, a negative bound has the digit
      // -1, and one past the last code has none.
      Family family =
          new Family(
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
      List<Wire> greater = new ArrayList<>(digit.atLeast());
      greater.set(0, top ? greater.get(0) : graph.zero);
      parts.add(
          new Ordering(
              graph.lookup(greater, family),
              graph.lookup(
                  Stream.concat(Stream.of(graph.zero), digit.exactly().stream()).toList(),
                  family)));
    }
    return merge(graph, parts);
  }

  /** Compares one digit with another of the same radix. */
  static Ordering between(Graph graph, Digit digit, Digit other) {
    return new Ordering(
        graph.sum(
            IntStream.range(0, digit.radix())
                .mapToObj(v -> graph.times(other.positions().get(v), digit.atLeast().get(v + 1)))
                .toList()),
        graph.sum(
            IntStream.range(0, digit.radix())
                .mapToObj(v -> graph.times(other.positions().get(v), digit.positions().get(v)))
                .toList()));
  }

  /** Joins the orderings of adjacent digits, given from the lowest, the shallowest pairs first. */
  static Ordering merge(Graph graph, List<Ordering> digits) {
    List<Ordering> rest = new ArrayList<>(digits);
    while (rest.size() > 1) {
      int at =
          IntStream.range(0, rest.size() - 1)
              .boxed()
              .min(
                  Comparator.comparingInt(
                      i -> Math.max(rest.get(i).equal.depth, rest.get(i + 1).equal.depth)))
              .orElseThrow();
      Ordering low = rest.remove(at);
      Ordering high = rest.get(at);
      rest.set(
          at,
          new Ordering(
              graph.sum(List.of(high.greater, graph.times(high.equal, low.greater))),
              graph.times(high.equal, low.equal)));
    }
    return rest.get(0);
  }

  /** The factors of 1 where the digits are those of a secret code. No row has the code null. */
  static List<Wire> equalTo(
      Graph graph, List<Digit> digits, Function<Owner, @Nullable BigInteger> secret) {
    return digits.stream()
        .map(
            digit ->
                graph.lookup(
                    digit.exactly(),
                    new Family(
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
