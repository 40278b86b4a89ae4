package dev.tacit.sql.secret;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.syntax.Cast;
import dev.tacit.sql.type.TypeName;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Rewrites a sum or a difference that moves a time by an interval. */
record IntervalRewriter(ScalarRewriter scalars, Terms terms, SqlCall call, Context context) {
  private static final Pattern INTERVAL =
      Pattern.compile("([+-]?\\d{1,9})\\s*(year|month|week|day|hour|minute|second)s?");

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
      String type = Cast.target(operand).map(TypeName::name).orElse("");
      if (type.startsWith("interval")
          && ((SqlCall) operand).operand(0) instanceof SqlCharStringLiteral text) {
        Matcher interval =
            INTERVAL.matcher(
                text.getValueAs(String.class).strip().toLowerCase(Locale.ROOT)
                    + type.substring("interval".length()));
        if (!interval.matches()) {
          throw Parser.position(operand)
              .error(
                  ErrorCode.INVALID_PARAMETER,
                  "An interval is a whole number of one unit. Write it like INTERVAL '90' DAY, and"
                      + " add several if needed.");
        }
        ChronoUnit unit = ChronoUnit.valueOf(interval.group(2).toUpperCase(Locale.ROOT) + "S");
        boolean months = unit.compareTo(ChronoUnit.MONTHS) >= 0;
        long size = months ? (unit == ChronoUnit.YEARS ? 12 : 1) : unit.getDuration().toSeconds();
        Term amount =
            new Constant(Typing.integer(Long.parseLong(interval.group(1)) * size), !shown, operand);
        Term start = scalars.rewrite(call.operand(1 - side), context);
        if (start instanceof Constant time && time.literal().type().equals(DataType.TEXT)) {
          start = scalars.cast(call, start, DataType.TIMESTAMP);
        }
        Term signed = minus ? terms.apply(Builtin.NEGATE, call, List.of(amount)) : amount;
        // Where the clocks change, a day is not 24 hours.
        Builtin shift =
            months
                ? Builtin.ADD_MONTHS
                : unit.isDateBased() ? Builtin.ADD_DAYS : Builtin.ADD_SECONDS;
        return Optional.of(terms.apply(shift, call, List.of(start, signed)));
      }
    }
    return Optional.empty();
  }
}
