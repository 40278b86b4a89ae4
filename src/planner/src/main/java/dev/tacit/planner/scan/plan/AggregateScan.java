package dev.tacit.planner.scan.plan;

import dev.tacit.planner.scan.column.GroupKey;
import dev.tacit.planner.scan.column.Products;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.protocol.plan.Optimization;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one step runs on encrypted tables. Each table is summed by its key columns, and the owner
 * joins those groups and evaluates the step's keys on them.
 *
 * @param across the conditions on more than one table
 * @param totals the step's counts and sums; none for MIN or MAX
 * @param extreme what MIN, MAX or percentiles are taken of
 */
public record AggregateScan(
    List<Side> sides,
    List<Expr> across,
    List<Expr> keys,
    List<Total> totals,
    @Nullable Expr extreme) {
  /**
   * The work on one table. Its groups are the combinations of the keys' positions.
   *
   * @param where the conditions on it alone
   * @param rounds one, whose results are the measures of each group; or those of a descent
   */
  public record Side(
      int source,
      List<Expr> where,
      List<GroupKey> keys,
      int groups,
      List<Pass> rounds,
      @Nullable ColumnRef descended) {
    /** The row with the keys of a group. */
    public Owner at(Owner row, int group) {
      Owner keyed = row;
      for (int i = keys.size() - 1, rest = group; i >= 0; rest /= keys.get(i--).extent()) {
        keyed = keys.get(i).at(keyed, rest % keys.get(i).extent());
      }
      return keyed;
    }
  }

  /**
   * The scans that give {@code width} results for each group.
   *
   * @param shift in a descent, the results count the codes by their bits from here up
   */
  public record Pass(
      List<Scan> scans, Products products, Optimization optimization, int width, int shift) {}

  /**
   * A count or sum.
   *
   * @param sources those whose rows do more for it than count
   */
  public record Total(List<Term> terms, Expr.Aggregation aggregate, Set<Integer> sources) {
    private DataType type() {
      return aggregate.type();
    }

    /** False for a quotient, whose digits after the point depend on the values. */
    public boolean fixed() {
      return type().scale() < NumberTypes.QUOTIENT.scale();
    }

    public int scale() {
      return fixed() ? type().scale() : 0;
    }
  }

  /** A coefficient times one factor for each side, which is a sum of limbs. */
  public record Term(Function<Owner, BigDecimal> coefficient, List<List<Limb>> factors) {}

  /** A measure times two to the power of {@code shift}. */
  public record Limb(int measure, int shift) {}

  /** All that the owner may evaluate on a row. */
  public List<Expr> computed() {
    return Stream.of(
            across.stream(),
            keys.stream(),
            totals.stream().flatMap(total -> total.aggregate.args().stream()),
            Stream.ofNullable(extreme))
        .<Expr>flatMap(values -> values)
        .toList();
  }

  public Stream<Pass> passes() {
    return sides.stream().flatMap(side -> side.rounds.stream());
  }
}
