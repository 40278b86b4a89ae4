package dev.tacit.planner.scan;

import dev.tacit.planner.algebra.Expr.ColumnRef;
import dev.tacit.protocol.encrypted.ColumnShape;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbers the combinations of a column's digits: its codes, then those that stand for NULL. */
record KeyColumn(ColumnRef column, int bits, boolean nullable) implements GroupKey {
  /** Only the first position past the codes has rows, but the low digits repeat beside it. */
  @Override
  public int extent() {
    return (1 << bits) + (nullable ? 1 << ColumnShape.lowBits(bits) : 0);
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
  @Nullable BigInteger code(int position) {
    return position >> bits == 0 ? BigInteger.valueOf(position) : null;
  }

  /** The codes, and then one null if the column is nullable. */
  List<@Nullable BigInteger> codes() {
    return IntStream.range(0, (1 << bits) + (nullable ? 1 : 0))
        .<@Nullable BigInteger>mapToObj(this::code)
        .toList();
  }
}
