package dev.tacit.sql.algebra;

import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.type.DoubleMath;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;

/**
 * DOUBLE PRECISION. Its arithmetic and casts are operations of their own, so that no rule for exact
 * numbers, such as moving a term across a comparison, can touch them.
 */
public final class Floating {

  private Floating() {}

  /** The counterpart on doubles of an operation, or the operation itself if it needs none. */
  static Builtin counterpart(Builtin builtin) {
    return switch (builtin) {
      case ADD -> Builtin.DOUBLE_ADD;
      case SUBTRACT -> Builtin.DOUBLE_SUBTRACT;
      case MULTIPLY -> Builtin.DOUBLE_MULTIPLY;
      case DIVIDE -> Builtin.DOUBLE_DIVIDE;
      case SQRT -> Builtin.DOUBLE_SQRT;

      default -> builtin;
    };
  }

  /** A double as the decimal that it prints as. */
  static Expr digits(Expr value) {
    if (!value.type().floating()) {
      return value;
    } else if (value instanceof Literal literal) {
      return Typing.literal(literal.value(), Kind.DECIMAL);
    }
    return value.is(Builtin.TO_DOUBLE)
            && (value.type().precision() <= Doubles.FAITHFUL_DIGITS
                || HiddenDoubles.isTrue(value.args().get(0).type()))
        ? digits(value.args().get(0))
        : Typing.call(Builtin.DOUBLE_DIGITS, value);
  }

  /**
   * The term of a sum, in exact arithmetic. Only the total is rounded, so it is a polynomial that a
   * database or a scan can add up, and the order of the rows does not matter.
   */
  static Expr summand(Expr value) {
    if (HiddenDoubles.isLent(value.type())) {
      return HiddenDoubles.summand(value);
    }
    if (!value.type().floating() || !(value instanceof Call call) || value.constant()) {
      return digits(value);
    }
    if (call.type().is(Declared.REAL) && call.builtin().infix() != null && !call.holdsSecret()) {
      // A REAL keeps so few digits that its rounding shows in a sum.
      return digits(value);
    }
    List<Expr> args = call.args();
    return switch (call.builtin()) {
      case DOUBLE_ADD -> exactly(Builtin.ADD, args);
      case DOUBLE_SUBTRACT -> exactly(Builtin.SUBTRACT, args);
      case DOUBLE_MULTIPLY -> exactly(Builtin.MULTIPLY, args);
      case NEGATE, ABS, COALESCE, CASE -> exactly(call.builtin(), args);
      case DOUBLE_POWER -> product(summand(args.get(0)), call);
      case DOUBLE_DIVIDE ->
          args.get(1).constant()
              ? Typing.call(
                  Builtin.DIVIDE,
                  Typing.cast(summand(args.get(0)), NumberTypes.ANY_DECIMAL),
                  summand(args.get(1)))
              : digits(value);
      default -> digits(value);
    };
  }

  /** A power with a small written exponent, of an exact value in place of its base. */
  static Expr product(Expr base, Call power) {
    return power.args().get(1) instanceof Literal exponent
            && exponent.value() instanceof BigDecimal times
            && times.signum() > 0
            && times.compareTo(BigDecimal.valueOf(DoubleMath.MAX_EXPONENT)) <= 0
        ? Collections.nCopies(times.intValue(), base).stream()
            .reduce((a, b) -> Typing.call(Builtin.MULTIPLY, a, b))
            .orElseThrow()
        : digits(power);
  }

  private static Expr exactly(Builtin builtin, List<Expr> args) {
    return Typing.call(builtin, args.stream().map(Floating::summand).toList());
  }
}
