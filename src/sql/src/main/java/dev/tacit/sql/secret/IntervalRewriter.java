package dev.tacit.sql.secret;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;

/** Rewrites a sum or a difference that moves a time by an interval. */
record IntervalRewriter(ScalarRewriter scalars, Terms terms, SqlCall call, Context context) {
  /** Empty if no interval is added or subtracted. */
  Optional<Term> rewrite() {
    boolean minus = call.getKind() == SqlKind.MINUS;
    for (int side = minus ? 1 : 0; side < 2; side++) {
      SqlNode operand = call.operand(side);
      boolean shown = context == Context.PUBLIC;
      if (operand instanceof SqlCall wrapper
          && wrapper.operandCount() == 1
          && wrapper.getOperator().getName().equalsIgnoreCase("PUBLIC")) {
        operand = wrapper.operand(0);
        shown = true;
      }
      if (operand instanceof SqlIntervalLiteral interval) {
        Term amount =
            new Constant(
                Parser.position(interval).locate(() -> Constants.interval(interval)),
                !shown,
                interval);
        Term start = scalars.rewrite(call.operand(1 - side), context);
        if (start instanceof Constant text && text.literal().type().equals(DataType.TEXT)) {
          start = scalars.cast(call, start, DataType.TIMESTAMP);
        }
        Term signed = minus ? terms.apply(Builtin.NEGATE, call, List.of(amount)) : amount;
        return Optional.of(terms.apply(shift(interval), call, List.of(start, signed)));
      }
    }
    return Optional.empty();
  }

  /** Where the clocks change, a day is not 24 hours. */
  private static Builtin shift(SqlIntervalLiteral interval) {
    if (SqlTypeName.YEAR_INTERVAL_TYPES.contains(interval.getTypeName())) {
      return Builtin.ADD_MONTHS;
    }
    return interval.getTypeName() == SqlTypeName.INTERVAL_DAY
        ? Builtin.ADD_DAYS
        : Builtin.ADD_SECONDS;
  }
}
