package dev.tacit.planner.scan.mask;

import dev.tacit.planner.scan.column.Polynomial;
import dev.tacit.planner.scan.owner.Codebook;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.HiddenDoubles;
import dev.tacit.sql.algebra.Typing;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;

/**
 * The two sides of a comparison as one polynomial in the codes of word columns. The owner turns its
 * coefficients into integers, and so holds the offsets, the scales and the constants.
 */
final class Difference {
  private static final Polynomial.Monomial CONSTANT = new Polynomial.Monomial(List.of(), List.of());

  /** The products of codes that it has, without the constant. */
  final List<Polynomial.Monomial> monomials;

  private final Polynomial polynomial;

  /**
   * The difference is {@code unit} times the weighted sum of the monomials, plus a constant. That
   * sum runs from {@code low} to {@code high}.
   */
  record Weights(List<BigInteger> weights, BigDecimal unit, BigInteger low, BigInteger high) {
    BigInteger values() {
      return high.subtract(low).add(BigInteger.ONE);
    }
  }

  private Difference(Polynomial polynomial) {
    this.polynomial = polynomial;
    this.monomials =
        polynomial.terms().keySet().stream().filter(term -> !term.equals(CONSTANT)).toList();
  }

  /** Empty unless both sides only add, subtract and multiply. */
  static Optional<Difference> of(Expr left, Expr right) {
    return both(left, right, Difference::minus).flatMap(Difference::of);
  }

  static Optional<Difference> of(Expr value) {
    return expand(value).flatMap(Difference::of);
  }

  private static Optional<Difference> of(Polynomial polynomial) {
    return polynomial.overflowed() ? Optional.empty() : Optional.of(new Difference(polynomial));
  }

  private static Polynomial minus(Polynomial a, Polynomial b) {
    return a.plus(b.map(BigDecimal::negate));
  }

  private static Optional<Polynomial> both(
      Expr first, Expr second, BinaryOperator<Polynomial> join) {
    return expand(first).flatMap(a -> expand(second).map(b -> join.apply(a, b)));
  }

  /** Times count in microseconds, and text by its code. A NULL constant counts as zero. */
  private static Optional<Polynomial> expand(Expr value) {
    if (Expressions.columns(value).isEmpty()) {
      return value.type().heldAsText()
          ? Optional.empty()
          : Optional.of(
              Polynomial.constant(
                  owner ->
                      Values.ordinal(
                          Objects.requireNonNullElse(owner.evaluate(value), BigDecimal.ZERO))));
    }
    if (!(value instanceof Expr.Call call)) {
      return value instanceof ColumnRef column
          ? Optional.of(Polynomial.ordinal(column, Polynomial.ONE))
          : Optional.empty();
    }
    HiddenDoubles.requireExact(call, "in a condition");
    Expr first = call.args().get(0);
    Expr last = call.args().get(call.args().size() - 1);
    return switch (call.builtin()) {
      case ADD -> both(first, last, Polynomial::plus);
      case SUBTRACT -> both(first, last, Difference::minus);
      case MULTIPLY -> both(first, last, Polynomial::times);
      case NEGATE -> expand(first).map(a -> a.map(BigDecimal::negate));
      case ADD_SECONDS ->
          both(first, last, (a, b) -> a.plus(b.map(seconds -> seconds.movePointRight(6))));
      case EPOCH_MICROS -> expand(first);
      case EPOCH_DAY -> expand(first).map(Polynomial::inDays);
      case CAST -> keepsValue(call) ? expand(first) : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static boolean keepsValue(Expr.Call cast) {
    Expr inner = cast.args().get(0);
    return Expressions.lossless(cast)
        || (cast.type().equals(DataType.TIMESTAMP) && inner.type().temporal())
        || (cast.type().equals(DataType.DATE) && Typing.addsDays(inner));
  }

  /**
   * How many values the public widths allow it, with no offset and every factor 1. Offsets and
   * factors are secret, so {@link #weights} has the last word.
   */
  double width(ToIntFunction<ColumnRef> bits) {
    Set<Polynomial.Monomial> leading = new HashSet<>(monomials);
    for (Polynomial.Monomial product : monomials) {
      leading.removeIf(
          part ->
              part.codes().size() < product.codes().size()
                  && product.codes().containsAll(part.codes()));
    }
    return 1
        + leading.stream()
            .mapToDouble(
                term ->
                    term.codes().stream()
                        .mapToDouble(code -> Math.scalb(1.0, bits.applyAsInt(code)) - 1)
                        .reduce(1, (a, b) -> a * b))
            .sum();
  }

  BigDecimal constant(Owner owner) {
    return coefficient(CONSTANT, owner);
  }

  Weights weights(Owner owner) {
    List<BigDecimal> coefficients =
        monomials.stream().map(term -> coefficient(term, owner)).toList();
    int scale = coefficients.stream().mapToInt(BigDecimal::scale).max().orElse(0);
    List<BigInteger> whole =
        coefficients.stream().map(c -> c.movePointRight(scale).toBigIntegerExact()).toList();
    BigInteger common = whole.stream().reduce(BigInteger.ZERO, BigInteger::gcd).max(BigInteger.ONE);
    List<BigInteger> weights = whole.stream().map(c -> c.divide(common)).toList();
    BigInteger low = BigInteger.ZERO;
    BigInteger high = BigInteger.ZERO;
    for (int i = 0; i < weights.size(); i++) {
      BigInteger first = weights.get(i);
      BigInteger last = weights.get(i);
      for (ColumnRef column : monomials.get(i).codes()) {
        Codebook book = owner.codebook(column);
        first = first.multiply(book.first());
        last = last.multiply(book.end().subtract(BigInteger.ONE).max(book.first()));
      }
      low = low.add(first.min(last));
      high = high.add(first.max(last));
    }
    return new Weights(weights, new BigDecimal(common, scale), low, high);
  }

  private BigDecimal coefficient(Polynomial.Monomial term, Owner owner) {
    return polynomial.terms().getOrDefault(term, any -> BigDecimal.ZERO).apply(owner);
  }
}
