package dev.tacit.planner.cube.design;

import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Limits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Turns a cube's condition into a formula, with each dimension either whole or in digits. */
public final class Formulas {
  private final Cube cube;
  private final Map<Integer, DigitFormulas> digits;

  private Formulas(Cube cube, Map<Integer, DigitFormulas> digits) {
    this.cube = cube;
    this.digits = digits;
  }

  /** Empty if a dimension that stays whole is too large to tabulate, or the digits are too many. */
  public static Optional<Formula> of(
      Cube cube, Map<Integer, DigitFormulas> digits, int maxDigitTests) {
    boolean tabulable =
        cube.condition().dimensions().stream()
            .allMatch(d -> digits.containsKey(d) || extent(cube, d) <= Limits.TABULATION_POINTS);
    long tests =
        digits.entrySet().stream()
            .mapToLong(
                e ->
                    cube.condition().atomsOn(e.getKey()).distinct().mapToLong(Atom::length).sum()
                        * e.getValue().count())
            .sum();
    return tabulable && tests <= maxDigitTests
        ? Optional.of(new Formulas(cube, digits).formula(cube.condition()))
        : Optional.empty();
  }

  /** The positions of a whole dimension. */
  public static double extent(Cube cube, int dimension) {
    Domain domain = cube.dimensions().get(dimension).domain();
    return domain.size().doubleValue() + (domain.nullable() ? 1 : 0);
  }

  public static boolean divisible(Cube cube, int dimension) {
    List<Atom> atoms = cube.condition().atomsOn(dimension).toList();
    return !atoms.isEmpty()
        && atoms.stream().noneMatch(atom -> atom.comparison().arbitrary())
        && extent(cube, dimension) > 3;
  }

  private Formula formula(Condition condition) {
    if (condition instanceof Condition.Compare compare) {
      DigitFormulas cut = digits.get(compare.atom().dimension());
      return cut == null
          ? new Formula.Holds(whole(compare.atom().dimension()), compare.atom())
          : cut.holds(compare.atom());
    } else if (condition instanceof Condition.IsTrue flag) {
      return new Formula.Flag(whole(flag.dimension()));
    } else if (condition instanceof Condition.Not not) {
      return new Formula.Minus(Formula.one(), formula(not.part()));
    } else if (condition instanceof Condition.Sum) {
      return new Formula.Sum(condition.parts().stream().map(this::path).toList());
    } else if (condition instanceof Condition.Between range
        && digits.containsKey(range.lower().dimension())) {
      return digits.get(range.lower().dimension()).between(range.lower(), range.upper());
    }
    return gather(
        condition.parts().stream().map(this::formula).toList(),
        condition instanceof Condition.Or ? Formula.Any::new : Formula.All::new);
  }

  /** The paths of a tree share their tests, so those stay apart, and each is looked up once. */
  private Formula path(Condition leaf) {
    return leaf instanceof Condition.And and
        ? new Formula.All(and.parts().stream().map(this::formula).toList())
        : formula(leaf);
  }

  /** Joins parts, first those on one and the same axis, which the client then tabulates as one. */
  private static Formula gather(List<Formula> parts, Function<List<Formula>, Formula> join) {
    Function<List<Formula>, Formula> joinMany =
        list -> list.size() == 1 ? list.get(0) : join.apply(list);
    Map<Object, List<Formula>> byAxis = new LinkedHashMap<>();
    parts.forEach(
        part ->
            byAxis
                .computeIfAbsent(
                    part.axes().size() == 1 ? part.axes() : new Object(), key -> new ArrayList<>())
                .add(part));
    return joinMany.apply(byAxis.values().stream().map(joinMany).toList());
  }

  private Axis whole(int dimension) {
    return whole(cube, dimension);
  }

  /** The axis of a dimension that is not cut into digits. */
  public static Axis whole(Cube cube, int dimension) {
    Domain domain = cube.dimensions().get(dimension).domain();
    return new Axis(dimension, BigInteger.ONE, domain.size().intValueExact(), domain.nullable());
  }
}
