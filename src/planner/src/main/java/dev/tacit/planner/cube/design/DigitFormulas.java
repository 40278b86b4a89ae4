package dev.tacit.planner.cube.design;

import com.google.common.collect.Lists;
import dev.tacit.circuit.DigitOrder;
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
public final class DigitFormulas {
  // Highest first.
  private final List<Axis> axes = new ArrayList<>();

  public DigitFormulas(int dimension, Domain domain, int radix) {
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

  public List<Axis> axes() {
    return List.copyOf(axes);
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
                  .mapToObj(item -> order(new Formula.Bound(atom, item, null)).equal())
                  .toList());
      return atom.comparison() == Comparison.IN ? listed : new Formula.Minus(known, listed);
    }
    Formula below = order(new Formula.Bound(atom, 0, null)).beyond();
    return atom.comparison().upperBound() ? below : new Formula.Minus(known, below);
  }

  /** Both bounds at the depth of one. The client keeps the lower from passing the upper. */
  Formula between(Atom lower, Atom upper) {
    return new Formula.Minus(holds(upper), order(new Formula.Bound(lower, 0, upper)).beyond());
  }

  /** Where a value is below the bound, and where it is equal. */
  private DigitOrder<Formula> order(Formula.Bound bound) {
    return DigitOrder.merge(
        Lists.reverse(axes).stream()
            .map(
                axis ->
                    new DigitOrder<Formula>(
                        new Formula.DigitBelow(axis, bound), new Formula.DigitEquals(axis, bound)))
            .toList(),
        (a, b) -> new Formula.Sum(List.of(a, b)),
        (a, b) -> new Formula.All(List.of(a, b)),
        DigitFormulas::height);
  }

  private static int height(Formula product) {
    return product.children().stream().mapToInt(factor -> 1 + height(factor)).max().orElse(0);
  }
}
