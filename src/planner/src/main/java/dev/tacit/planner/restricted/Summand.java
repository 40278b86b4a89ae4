package dev.tacit.planner.restricted;

import dev.tacit.protocol.table.RowProtection;
import dev.tacit.sql.algebra.Expr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What each row adds to one count or sum: its value, rounded to the scale and held within the
 * bounds.
 *
 * @param value null for a count
 * @param counted NULL on the rows that have no part in it; null if all do
 */
record Summand(
    @Nullable Expr value, @Nullable Expr counted, RowProtection.Bounds bounds, int scale) {
  static Summand count(@Nullable Expr counted) {
    return new Summand(null, counted, new RowProtection.Bounds(BigDecimal.ZERO, BigDecimal.ONE), 0);
  }

  boolean isCount() {
    return value == null;
  }

  /** The most that one row adds, in units of the last digit. */
  BigInteger most() {
    return units(bounds.magnitude()).max(BigInteger.ONE);
  }

  Summand onRow(JoinedRows rows) {
    return new Summand(
        value == null ? null : rows.onRow(value),
        counted == null ? null : rows.onRow(counted),
        bounds,
        scale);
  }

  /** That of a row, once it is {@link #onRow}. */
  BigInteger share(List<@Nullable Object> row) {
    if (value == null) {
      return counted == null || JoinedRows.valueOf(counted, row) != null
          ? BigInteger.ONE
          : BigInteger.ZERO;
    }
    return JoinedRows.valueOf(value, row) instanceof BigDecimal number
        ? units(number.max(bounds.low()).min(bounds.high()))
        : BigInteger.ZERO;
  }

  private BigInteger units(BigDecimal number) {
    return number.setScale(scale, RoundingMode.HALF_EVEN).unscaledValue();
  }
}
