package dev.tacit.planner.cube.dense;

import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Formula;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A formula as a sum of products, each of a function of the outer axes and one of the inner axes.
 * With no outer axes it is a single function, and the contraction is linear.
 */
record Bilinear(List<Axis> outer, List<Axis> inner, List<Term> terms) {
  private static final int MAX_TERMS = 16;

  /** One product. */
  record Term(Formula outer, Formula inner) {}

  /** Empty if the formula needs too many terms across this cut. */
  static Optional<Bilinear> of(Formula formula, List<Axis> outer, List<Axis> inner) {
    return new Bilinear(outer, inner, List.of())
        .expand(formula)
        .map(terms -> new Bilinear(outer, inner, terms));
  }

  private Optional<List<Term>> expand(Formula formula) {
    if (formula.within(inner)) {
      return Optional.of(List.of(new Term(Formula.one(), formula)));
    }
    if (formula.within(outer)) {
      return Optional.of(List.of(new Term(formula, Formula.one())));
    }
    Optional<List<Term>> result = expand(formula.children().get(0));
    for (Formula child : formula.children().subList(1, formula.children().size())) {
      result =
          result
              .flatMap(left -> expand(child).map(right -> merge(combine(formula, left, right))))
              .filter(terms -> terms.size() <= MAX_TERMS);
    }
    return result;
  }

  private static Stream<Term> combine(Formula parent, List<Term> left, List<Term> right) {
    Stream<Term> product =
        left.stream()
            .flatMap(
                a ->
                    right.stream()
                        .map(b -> new Term(times(a.outer, b.outer), times(a.inner, b.inner))));
    if (parent instanceof Formula.All) {
      return product;
    } else if (parent instanceof Formula.Minus) {
      return Stream.concat(left.stream(), right.stream().map(Bilinear::negate));
    }
    Stream<Term> sum = Stream.concat(left.stream(), right.stream());
    return parent instanceof Formula.Any ? Stream.concat(sum, product.map(Bilinear::negate)) : sum;
  }

  /** Adds up the terms that share a factor. */
  private static List<Term> merge(Stream<Term> terms) {
    Map<Formula, Formula> byInner = new LinkedHashMap<>();
    terms.forEach(term -> byInner.merge(term.inner, term.outer, Bilinear::plus));
    Map<Formula, Formula> byOuter = new LinkedHashMap<>();
    byInner.forEach(
        (innerFactor, outerFactor) -> byOuter.merge(outerFactor, innerFactor, Bilinear::plus));
    return byOuter.entrySet().stream()
        .map(entry -> new Term(entry.getKey(), entry.getValue()))
        .toList();
  }

  private static Formula plus(Formula a, Formula b) {
    return new Formula.Sum(List.of(a, b));
  }

  private static Formula times(Formula a, Formula b) {
    return a.equals(Formula.one())
        ? b
        : b.equals(Formula.one()) ? a : new Formula.All(List.of(a, b));
  }

  private static Term negate(Term term) {
    return new Term(new Formula.Minus(new Formula.Sum(List.of()), term.outer), term.inner);
  }
}
