package dev.tacit.planner.scan.mask;

import dev.tacit.circuit.Polynomials;
import dev.tacit.planner.scan.column.Polynomial;
import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.Secret;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The mask of a comparison of values that the service computes from words, such as a sum of two.
 */
final class ComputedComparison {
  private static final int T = Ring.WORD_MODULUS;

  private final StoredColumns stored;
  private final RowGraph graph;
  private final SignedCondition claim;
  private final Difference difference;
  private final List<Expr> sides;

  private ComputedComparison(StoredColumns stored, SignedCondition claim, Difference difference) {
    this.stored = stored;
    this.graph = stored.graph;
    this.claim = claim;
    this.difference = difference;
    this.sides = claim.condition().args();
  }

  /** Its factors. Empty if the claim is no comparison of sums and products. */
  static Optional<List<RowValue>> of(StoredColumns stored, SignedCondition claim) {
    List<Expr> sides = claim.condition().args();
    if (claim.condition() instanceof Expr.Match match) {
      return match.comparison().arbitrary() || match.operand().type().heldAsText()
          ? Optional.empty()
          : Difference.of(match.operand())
              .map(
                  value ->
                      new ComputedComparison(stored, claim, value)
                          .factors(
                              claim.wanted() ? match.comparison() : match.comparison().negate(),
                              match.length(),
                              owner -> owner.secret(match.secret())));
    }
    Secret zero = Secret.of(BigDecimal.ZERO, NumberTypes.INTEGER);
    return ColumnComparison.comparison(claim)
        .filter(
            comparison ->
                !sides.get(0).type().heldAsText()
                    || (comparison.list() && shareCodes(stored, sides)))
        .flatMap(
            comparison ->
                Difference.of(sides.get(0), sides.get(1))
                    .map(
                        value ->
                            new ComputedComparison(stored, claim, value)
                                .factors(comparison, 1, owner -> zero)));
  }

  private static boolean shareCodes(StoredColumns stored, List<Expr> sides) {
    return sides.get(0) instanceof ColumnRef left
        && sides.get(1) instanceof ColumnRef right
        && stored.shape(left).grid().equals(stored.shape(right).grid());
  }

  /** The difference against the items of a secret, padded to {@code length}. */
  private List<RowValue> factors(
      Comparison comparison, int length, Function<Owner, Secret> secret) {
    double width = difference.width(column -> stored.shape(column).bits());
    if (width > Ring.WORD_SPAN) {
      stored.obstacles.add(
          outOfRange(String.format(Locale.ROOT, "%,.0f by its columns' widths", width)));
      return List.of();
    }
    IntFunction<RowValue> against =
        index -> shifted(comparison, owner -> item(secret.apply(owner), index));
    RowValue holds =
        comparison.list()
            ? graph.sum(
                IntStream.range(0, length)
                    .mapToObj(against)
                    .map(stored.polynomials::nonZero)
                    .map(graph::not)
                    .toList())
            : graph.whole(stored.polynomials.notNegative(against.apply(0), Ring.WORD_SPAN));
    // A NULL constant makes the comparison unknown, but in a list only where no other item is
    // equal.
    RowValue decided =
        TruthTable.of(
            stored,
            Set.of(),
            owner ->
                (comparison == Comparison.IN || !secret.apply(owner).hasNull())
                    && sides.stream()
                        .flatMap(Expressions::nullableConstants)
                        .allMatch(constant -> owner.evaluate(constant) != null));
    boolean negated = comparison == Comparison.NOT_IN || comparison.upperBound();
    return Stream.concat(
            Stream.of(negated ? graph.not(holds) : holds, decided),
            Expressions.columns(claim.condition()).stream().map(stored::known))
        .toList();
  }

  private static Optional<BigDecimal> item(Secret secret, int index) {
    return new TreeSet<>(secret.values().stream().map(Values::ordinal).toList())
        .stream().skip(index).findFirst();
  }

  /** The weighted sum less a threshold: zero where it is equal, or shifted to be put in order. */
  private RowValue shifted(Comparison comparison, Function<Owner, Optional<BigDecimal>> item) {
    List<RowValue> basis = new ArrayList<>();
    for (Polynomial.Monomial term : difference.monomials) {
      basis.add(
          graph.product(
              term.codes().stream()
                  .map(column -> stored.plane(column, stored.shape(column).words().get(0).plane()))
                  .toList()));
    }
    basis.add(graph.one);
    Function<Owner, int[]> scalars =
        owner -> {
          Difference.Weights sum = weights(owner);
          BigInteger never = sum.high().add(BigInteger.ONE);
          int threshold =
              reduce(
                  item.apply(owner)
                      .flatMap(
                          value ->
                              threshold(
                                  comparison, value.subtract(difference.constant(owner)), sum))
                      .map(at -> at.max(sum.low()).min(never))
                      .orElse(never));
          return IntStream.concat(
                  sum.weights().stream().mapToInt(ComputedComparison::reduce),
                  IntStream.of(
                      comparison.list() ? (T - threshold) % T : Polynomials.shift(threshold, T)))
              .toArray();
        };
    return graph.lookup(
        basis,
        scalesBySecret() ? new SecretScalars(scalars) : new SecretScalars(scalars, this::weights));
  }

  /** The least sum that is past the value, or for a list the one that equals it. */
  private static Optional<BigInteger> threshold(
      Comparison comparison, BigDecimal value, Difference.Weights sum) {
    BigInteger floor = value.divide(sum.unit(), 0, RoundingMode.FLOOR).toBigInteger();
    boolean exact = new BigDecimal(floor).multiply(sum.unit()).compareTo(value) == 0;
    if (comparison.list()) {
      return Optional.of(floor).filter(at -> exact && at.compareTo(sum.low()) >= 0);
    }
    boolean strict = comparison == Comparison.GREATER || comparison == Comparison.AT_MOST;
    return Optional.of(exact && !strict ? floor : floor.add(BigInteger.ONE));
  }

  /** Then the range follows from a secret, and may only be refused after the last request. */
  private boolean scalesBySecret() {
    return sides.stream()
        .flatMap(Expr::walk)
        .anyMatch(
            part ->
                part.is(Builtin.MULTIPLY)
                    && part.holdsSecret()
                    && !Expressions.columns(part).isEmpty());
  }

  private Difference.Weights weights(Owner owner) {
    Difference.Weights sum = difference.weights(owner);
    if (sum.values().compareTo(BigInteger.valueOf(Ring.WORD_SPAN)) > 0) {
      throw outOfRange("more, given its columns' ranges, scales and factors");
    }
    return sum;
  }

  private TacitException outOfRange(String has) {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        "The service compares a computed value that has up to 32,768 possible values, and the one"
            + " from "
            + Expressions.columns(claim.condition()).stream()
                .map(ColumnRef::name)
                .collect(Collectors.joining(" and "))
            + " may have "
            + has
            + ". Store the computed value as a column, or in a materialized view.");
  }

  private static int reduce(BigInteger value) {
    return value.mod(BigInteger.valueOf(T)).intValue();
  }
}
