package dev.tacit.planner.scan.mask;

import dev.tacit.planner.scan.owner.CodeRange;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.Secret;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A claim as a comparison of a monotone function of one column with constants, so that the codes
 * which pass are a few ranges. Any other column counts as a constant.
 *
 * @param length the padded number of constants
 * @param items the constants, with null for NULL
 */
public record ColumnComparison(
    SignedCondition claim,
    ColumnRef column,
    Expr operand,
    Comparison comparison,
    int length,
    Function<Owner, List<@Nullable Object>> items) {
  static Optional<ColumnComparison> of(SignedCondition claim, ColumnRef column, ColumnShape shape) {
    return of(claim, column, shape.ordered(), shape.bits());
  }

  /** For codes of so many bits, which keep the order of their values if {@code ordered}. */
  public static Optional<ColumnComparison> of(
      SignedCondition claim, ColumnRef column, boolean ordered, int bits) {
    return read(claim, column)
        .filter(
            probe ->
                !probe.comparison.pattern()
                    && (ordered
                        ? Expressions.monotone(probe.operand, column, bits)
                        : probe.bare() && probe.comparison.list()));
  }

  /** How the first argument of a comparison must stand to the second for the claim to hold. */
  static Optional<Comparison> comparison(SignedCondition claim) {
    Comparison own =
        !(claim.condition() instanceof Expr.Call call)
            ? null
            : switch (call.builtin()) {
              case EQUAL -> Comparison.IN;
              case NOT_EQUAL -> Comparison.NOT_IN;
              case LESS, AT_MOST, GREATER, AT_LEAST -> Comparison.valueOf(call.builtin().name());
              default -> null;
            };
    return Optional.ofNullable(own)
        .map(comparison -> claim.wanted() ? comparison : comparison.negate());
  }

  /** The codes, of so many bits, on which its operand has that value. */
  public CodeRange codesOf(Object item, Owner owner, int bits) {
    return side(item, owner, bits, 1).intersect(side(item, owner, bits, -1));
  }

  private CodeRange side(Object item, Owner owner, int bits, int sign) {
    return CodeRange.where(
        owner,
        column,
        bits,
        operand,
        row -> {
          Object value = row.tolerate(operand);
          return value != null && Integer.signum(Values.compare(value, item)) != sign;
        });
  }

  public boolean bare() {
    return operand.equals(column);
  }

  private static Optional<ColumnComparison> read(SignedCondition claim, ColumnRef column) {
    if (claim.condition() instanceof Expr.Match match) {
      return Optional.of(
          new ColumnComparison(
              claim,
              column,
              match.operand(),
              claim.wanted() ? match.comparison() : match.comparison().negate(),
              match.length(),
              owner -> {
                Secret secret = owner.secret(match.secret());
                List<@Nullable Object> items = new ArrayList<>(secret.values());
                if (secret.hasNull()) {
                  items.add(null);
                }
                return items;
              }));
    }
    return comparison(claim)
        .flatMap(
            comparison -> {
              List<Expr> sides = claim.condition().args();
              boolean left = Expressions.columns(sides.get(0)).contains(column);
              Expr other = sides.get(left ? 1 : 0);
              return Expressions.columns(other).contains(column)
                  ? Optional.empty()
                  : Optional.of(
                      new ColumnComparison(
                          claim,
                          column,
                          sides.get(left ? 0 : 1),
                          left ? comparison : comparison.mirror(),
                          1,
                          owner -> Collections.singletonList(owner.tolerate(other))));
            });
  }
}
