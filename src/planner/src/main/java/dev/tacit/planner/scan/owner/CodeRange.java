package dev.tacit.planner.scan.owner;

import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.math.BigInteger;
import java.util.function.Predicate;

/** The codes from {@code low} up to but without {@code high}. */
public record CodeRange(BigInteger low, BigInteger high) {
  /** The codes of a column that pass a test which changes its answer at most once along them. */
  public static CodeRange where(Owner owner, ColumnRef column, int bits, Predicate<Owner> test) {
    Codebook book = owner.codebook(column);
    BigInteger end = BigInteger.ONE.shiftLeft(bits);
    BigInteger below = book.first();
    BigInteger above = book.end().subtract(BigInteger.ONE);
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
