package dev.tacit.planner.scan.column;

import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Something that a scan groups by. Each of its positions is a group, whether or not a row is there.
 */
public sealed interface GroupKey permits KeyColumn, GroupKey.Computed {
  int extent();

  /** The row with this key at that position. */
  Owner at(Owner row, int position);

  String name();

  /** An expression with far fewer values than its columns have. */
  record Computed(
      Expr expression, @Override int extent, BiFunction<Owner, Integer, @Nullable Object> value)
      implements GroupKey {
    @Override
    public Owner at(Owner row, int position) {
      return row.assuming(expression, value.apply(row, position));
    }

    @Override
    public String name() {
      return (expression.is(Builtin.YEAR)
              ? "the year of "
              : expression.is(Builtin.PREDICT) ? "the leaf of a tree on " : "a condition on ")
          + Expressions.columns(expression).stream()
              .map(Expr.ColumnRef::name)
              .collect(Collectors.joining(" and "));
    }
  }
}
