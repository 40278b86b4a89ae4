package dev.tacit.planner.scan.owner;

import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The codes from {@code low} up to but without {@code high}. */
public record CodeRange(BigInteger low, BigInteger high) {
  public static final CodeRange NONE = new CodeRange(BigInteger.ZERO, BigInteger.ZERO);

  /**
   * The codes of a column that pass a test which changes its answer at most once along them. That
   * need only hold where the monotone {@code operand} has a value.
   */
  public static CodeRange where(
      Owner owner, ColumnRef column, int bits, Expr operand, Predicate<Owner> test) {
    return defined(owner, column, operand)
        .search(owner, column, BigInteger.ONE.shiftLeft(bits), test);
  }

  /**
   * The codes on which a monotone value has no {@link RowFailure}, or all if it has on each. An
   * operation fails on one side of zero or beyond a size, so it starts or stops failing at most
   * once on each side.
   */
  public static CodeRange defined(Owner owner, ColumnRef column, Expr value) {
    Codebook book = owner.codebook(column);
    Expr inner =
        value.args().stream()
            .filter(arg -> Expressions.columns(arg).contains(column))
            .findFirst()
            .orElse(null);
    if (inner == null) {
      return new CodeRange(book.first(), book.end());
    }
    CodeRange below = defined(owner, column, inner);
    if (!RowFailure.isPossible(value)) {
      return below;
    }
    return IntStream.of(1, -1)
        .mapToObj(
            side ->
                below.those(
                    owner,
                    column,
                    row -> row.tolerate(inner) instanceof BigDecimal at && at.signum() != -side))
        .map(half -> half.those(owner, column, row -> row.tolerate(value) != null))
        .filter(half -> !half.isEmpty())
        .reduce((a, b) -> new CodeRange(a.low.min(b.low), a.high.max(b.high)))
        .orElse(below);
  }

  private CodeRange those(Owner owner, ColumnRef column, Predicate<Owner> test) {
    return isEmpty() ? this : intersect(search(owner, column, high, test));
  }

  /** Looks among these codes, and extends what it finds down to zero or up to {@code end}. */
  private CodeRange search(Owner owner, ColumnRef column, BigInteger end, Predicate<Owner> test) {
    BigInteger below = low;
    BigInteger above = high.subtract(BigInteger.ONE);
    boolean starts = test.test(owner.at(column, below));
    if (starts == test.test(owner.at(column, above))) {
      return new CodeRange(BigInteger.ZERO, starts ? end : BigInteger.ZERO);
    }
    while (above.subtract(below).compareTo(BigInteger.ONE) > 0) {
      BigInteger middle = below.add(above).shiftRight(1);
      if (test.test(owner.at(column, middle)) == starts) {
        below = middle;
      } else {
        above = middle;
      }
    }
    return starts ? new CodeRange(BigInteger.ZERO, above) : new CodeRange(above, end);
  }

  public boolean isEmpty() {
    return low.compareTo(high) >= 0;
  }

  public CodeRange intersect(CodeRange other) {
    return new CodeRange(low.max(other.low), high.min(other.high));
  }
}
