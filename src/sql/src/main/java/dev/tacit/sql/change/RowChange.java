package dev.tacit.sql.change;

import com.google.common.math.LongMath;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Secret;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * An UPDATE or DELETE as expressions.
 *
 * @param source the number of its table
 * @param local whether they read just one row of that table
 * @param where conjuncts
 * @param assignments by the catalog's column name, and empty for DELETE; their values still need
 *     {@link Assignment#convert}
 * @param secrets already in the types that they are compared with
 */
public record RowChange(
    int source,
    boolean local,
    List<Expr> where,
    Map<String, Expr> assignments,
    List<Secret> secrets) {
  /** How many combinations of those columns' values its template allows, if it lists them all. */
  public OptionalLong combinations(List<String> key) {
    long most = 1;
    for (String column : key) {
      OptionalInt listed =
          where.stream().flatMapToInt(condition -> listed(condition, column)).min();
      if (listed.isEmpty()) {
        return OptionalLong.empty();
      }
      most = LongMath.saturatedMultiply(most, listed.getAsInt());
    }
    return OptionalLong.of(most);
  }

  private IntStream listed(Expr condition, String name) {
    Predicate<Expr> isColumn =
        value ->
            value instanceof Expr.ColumnRef column
                && column.source() == source
                && column.name().equals(name);
    if (condition instanceof Expr.Match match) {
      return match.comparison() == Comparison.IN && isColumn.test(match.operand())
          ? IntStream.of(match.length())
          : IntStream.empty();
    }
    // A double can equal several stored numbers.
    return condition.is(Builtin.EQUAL)
            && condition.args().stream().anyMatch(isColumn)
            && condition.args().stream()
                .anyMatch(value -> value.sources().isEmpty() && !value.type().floating())
        ? IntStream.of(1)
        : IntStream.empty();
  }

  /** An assigned number is a plain literal in its expression. */
  @Override
  public String toString() {
    return "RowChange[columns=" + assignments.keySet() + ", values=redacted]";
  }
}
