package dev.tacit.sql.secret;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Interval;
import dev.tacit.protocol.table.Interval.Field;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.parse.Parser;
import dev.tacit.sql.secret.ScalarRewriter.Context;
import dev.tacit.sql.secret.Terms.Constant;
import dev.tacit.sql.secret.Terms.Term;
import dev.tacit.sql.syntax.Cast;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.TypeName;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Rewrites a cast to INTERVAL that names fields, and a sum that moves a time by a written one. */
record IntervalRewriter(ScalarRewriter scalars, Terms terms, SqlCall call, Context context) {
  private static final long SECONDS_PER_DAY = 86_400;

  /**
   * Empty if no written interval is added or subtracted. Whether it has months, days or less stays
   * in the template, since each is an operation of its own.
   */
  Optional<Term> rewrite() {
    boolean minus = call.getKind() == SqlKind.MINUS;
    for (int side = minus ? 1 : 0; side < 2; side++) {
      SqlNode operand = call.operand(side);
      SqlNode bare =
          operand instanceof SqlCall wrapper
                  && wrapper.operandCount() == 1
                  && wrapper.getOperator().getName().equalsIgnoreCase("PUBLIC")
              ? wrapper.operand(0)
              : operand;
      TypeName type =
          Cast.target(bare).filter(name -> name.name().startsWith("interval")).orElse(null);
      if (type != null
          && ((SqlCall) bare).operand(0) instanceof SqlCharStringLiteral text
          && scalars.rewrite(operand, context) instanceof Constant amount) {
        // With every number a one, a unit shows even if it counts nothing.
        Interval units = read(text.getValueAs(String.class).replaceAll("\\d+", "1"), type);
        return Optional.of(moved(start(call.operand(1 - side)), amount, units, minus));
      }
    }
    return Optional.empty();
  }

  private Term start(SqlNode node) {
    Term start = scalars.rewrite(node, context);
    if (!(start instanceof Constant time) || !time.literal().type().equals(DataType.TEXT)) {
      return start;
    }
    boolean interval =
        time.literal().value() instanceof String text && !text.matches("\\s*\\d+-\\d+-.*");
    return scalars.cast(call, start, interval ? DataType.INTERVAL : DataType.TIMESTAMP);
  }

  private Term moved(Term start, Constant amount, Interval units, boolean minus) {
    Interval by = Conversions.interval((String) requireNonNull(amount.literal().value()));
    Map<Builtin, BigDecimal> shifts = new LinkedHashMap<>();
    if (units.months() != 0 || by.months() != 0) {
      shifts.put(Builtin.ADD_MONTHS, BigDecimal.valueOf(by.months()));
    }
    // Where the clocks change, a day is not 24 hours.
    if (units.days() != 0 || by.days() != 0) {
      shifts.put(Builtin.ADD_DAYS, BigDecimal.valueOf(by.days() * SECONDS_PER_DAY));
    }
    if (units.micros() != 0 || by.micros() != 0 || shifts.isEmpty()) {
      shifts.put(Builtin.ADD_SECONDS, BigDecimal.valueOf(by.micros(), 6).stripTrailingZeros());
    }
    Term moved = start;
    for (Map.Entry<Builtin, BigDecimal> shift : shifts.entrySet()) {
      BigDecimal count = minus ? shift.getValue().negate() : shift.getValue();
      Literal literal =
          Typing.literal(count, count.scale() > 0 ? DataType.Kind.DECIMAL : DataType.Kind.INTEGER);
      moved =
          terms.apply(
              shift.getKey(),
              call,
              List.of(moved, new Constant(literal, amount.hidden(), amount.origin())));
    }
    return moved;
  }

  /** The fields say what a bare number in a text counts, and drop every smaller part. */
  Term withFields(Term value, TypeName type) {
    if (value instanceof Constant constant
        && constant.literal().type().equals(DataType.TEXT)
        && constant.literal().value() instanceof String text) {
      Literal read = new Literal(read(text, type).toString(), DataType.INTERVAL);
      return new Constant(read, constant.hidden(), constant.origin());
    }
    Term interval = scalars.cast(call, value, DataType.INTERVAL);
    String last = type.fields().get(type.fields().size() - 1);
    return last.equals("SECOND")
        ? interval
        : new FunctionRewriter(scalars, terms, call, context)
            .typed("DATE_TRUNC " + last, args -> TimeUnits.truncate(last, args.get(0)), interval);
  }

  private Interval read(String text, TypeName type) {
    List<String> fields = type.fields();
    return Parser.position(call)
        .locate(
            () ->
                fields.isEmpty() || fields.contains("WEEK")
                    ? Conversions.interval(fields.isEmpty() ? text : text + " weeks")
                    : Conversions.interval(
                        text,
                        Field.valueOf(fields.get(0)),
                        Field.valueOf(fields.get(fields.size() - 1))));
  }
}
