package dev.tacit.planner.scan.column;

import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the combinations of a column's digits: its codes, then those that stand for NULL.
 *
 * @param nulls only the first has rows, but the low digits repeat beside it
 */
public record KeyColumn(ColumnRef column, int bits, int nulls) implements GroupKey {
  @Override
  public int extent() {
    return (1 << bits) + nulls;
  }

  @Override
  public Owner at(Owner row, int position) {
    return row.at(column, code(position));
  }

  @Override
  public String name() {
    return column.name();
  }

  /** Null for NULL. */
  public @Nullable BigInteger code(int position) {
    return position >> bits == 0 ? BigInteger.valueOf(position) : null;
  }

  /** The codes, and then one null if the column is nullable. */
  public List<@Nullable BigInteger> codes() {
    return IntStream.range(0, (1 << bits) + Math.min(1, nulls))
        .<@Nullable BigInteger>mapToObj(this::code)
        .toList();
  }
}
