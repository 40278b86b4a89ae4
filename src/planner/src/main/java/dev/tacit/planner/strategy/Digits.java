package dev.tacit.planner.strategy;

import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A dimension cut into digits, and its comparisons as formulas on them. */
final class Digits {
  // Highest first.
  private final List<Axis> axes = new ArrayList<>();

  Digits(int dimension, Domain domain, int radix) {
    // A range's end can lie one past the last value.
    BigInteger largest =
        domain instanceof Domain.Ordered ? domain.size() : domain.size().subtract(BigInteger.ONE);
    BigInteger base = BigInteger.valueOf(radix);
    for (BigInteger divisor = BigInteger.ONE;
        axes.isEmpty() || divisor.compareTo(largest) <= 0;
        divisor = divisor.multiply(base)) {
      axes.add(
          0,
          new Axis(
              dimension,
              divisor,
              largest.divide(divisor).add(BigInteger.ONE).min(base).intValueExact(),
              domain.nullable()));
    }
  }

  int count() {
    return axes.size();
  }

  Formula holds(Atom atom) {
    Formula known = new Formula.Known(axes.get(0), atom);
    if (atom.comparison().list()) {
      // The client drops repeated items, so at most one is equal and OR is a sum.
      Formula listed =
          new Formula.Sum(
              IntStream.range(0, atom.length())
                  .mapToObj(item -> equal(new Formula.Bound(atom, item, null), axes))
                  .toList());
      return atom.comparison() == Comparison.IN ? listed : new Formula.Minus(known, listed);
    }
    Formula below = below(new Formula.Bound(atom, 0, null), axes);
    return atom.comparison().upperBound() ? below : new Formula.Minus(known, below);
  }

  /** Both bounds at the depth of one. The client keeps the lower from passing the upper. */
  Formula between(Atom lower, Atom upper) {
    return new Formula.Minus(holds(upper), below(new Formula.Bound(lower, 0, upper), axes));
  }

  private static Formula equal(Formula.Bound bound, List<Axis> digits) {
    int half = digits.size() / 2;
    return half == 0
        ? new Formula.DigitEquals(digits.get(0), bound)
        : new Formula.All(
            List.of(
                equal(bound, digits.subList(0, half)),
                equal(bound, digits.subList(half, digits.size()))));
  }

  /** x < c is below(high) + equal(high) * below(low), and the two cases are disjoint. */
  private static Formula below(Formula.Bound bound, List<Axis> digits) {
    int half = digits.size() / 2;
    if (half == 0) {
      return new Formula.DigitBelow(digits.get(0), bound);
    }
    List<Axis> high = digits.subList(0, half);
    return new Formula.Sum(
        List.of(
            below(bound, high),
            new Formula.All(
                List.of(equal(bound, high), below(bound, digits.subList(half, digits.size()))))));
  }
}
