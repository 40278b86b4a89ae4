package dev.tacit.planner.algebra;

import dev.tacit.planner.algebra.Expr.Call;
import dev.tacit.planner.algebra.Expr.Literal;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Doubles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;

/**
 * DOUBLE PRECISION. Its arithmetic and casts are operations of their own, so that no rule for exact
 * numbers, such as moving a term across a comparison, can touch them.
 */
public final class Floating {
  public static final int MAX_EXPONENT = 16;

  private Floating() {}

  /** The double nearest to a number. */
  public static BigDecimal nearest(BigDecimal number) {
    return checked(number.doubleValue(), number.signum() != 0);
  }

  /** IEEE arithmetic, which fails where PostgreSQL's does. */
  static BigDecimal arithmetic(Builtin builtin, BigDecimal left, BigDecimal right) {
    double a = left.doubleValue();
    double b = right.doubleValue();
    if (builtin == Builtin.DOUBLE_DIVIDE && b == 0) {
      throw new ArithmeticException();
    }
    return switch (builtin) {
      case DOUBLE_ADD -> checked(a + b, false);
      case DOUBLE_SUBTRACT -> checked(a - b, false);
      case DOUBLE_MULTIPLY -> checked(a * b, a != 0 && b != 0);
      default -> checked(a / b, a != 0);
    };
  }

  /** Rounded once, as the C library's pow is. */
  static BigDecimal power(BigDecimal base, int exponent) {
    if (exponent > MAX_EXPONENT) {
      throw new ArithmeticException();
    }
    return nearest(new BigDecimal(base.doubleValue()).pow(exponent));
  }

  static BigDecimal squareRoot(BigDecimal number) {
    if (number.signum() < 0) {
      throw new ArithmeticException();
    }
    return Doubles.decimal(Math.sqrt(number.doubleValue()));
  }

  /** The nearest whole number, with every digit of its binary value. Ties go to the even one. */
  static BigDecimal whole(BigDecimal number) {
    return new BigDecimal(Math.rint(number.doubleValue()));
  }

  /** The 15 digits that PostgreSQL keeps in a cast to NUMERIC. */
  static BigDecimal numeric(BigDecimal number) {
    BigDecimal kept =
        new BigDecimal(number.doubleValue())
            .round(new MathContext(Doubles.FAITHFUL_DIGITS, RoundingMode.HALF_EVEN))
            .stripTrailingZeros();
    return kept.scale() < 0 ? kept.setScale(0) : kept;
  }

  private static BigDecimal checked(double value, boolean nonzero) {
    if (!Double.isFinite(value) || (nonzero && value == 0)) {
      throw new TacitException(
          ErrorCode.ARITHMETIC,
          "A value is outside the range of DOUBLE PRECISION, 5e-324 to 1.8e308. Scale it, or"
              + " compute with DECIMAL.");
    }
    return Doubles.decimal(value);
  }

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

  /** The type of a number once it is a double: the same digits, if a double holds them all. */
  static DataType converted(DataType source) {
    return source.numeric() && source.precision() <= Doubles.FAITHFUL_DIGITS
        ? DataType.floating(source.precision(), source.scale())
        : DataType.DOUBLE;
  }

  /** A double as the decimal that it prints as. */
  static Expr digits(Expr value) {
    if (!value.type().floating()) {
      return value;
    } else if (value instanceof Literal literal) {
      return Typing.literal(literal.value(), Kind.DECIMAL);
    }
    return value.is(Builtin.TO_DOUBLE) && value.type().precision() <= Doubles.FAITHFUL_DIGITS
        ? value.args().get(0)
        : Typing.call(Builtin.DOUBLE_DIGITS, value);
  }

  /**
   * The term of a sum, in exact arithmetic. Only the total is rounded, so it is a polynomial that a
   * database or a scan can add up, and the order of the rows does not matter.
   */
  static Expr summand(Expr value) {
    if (!value.type().floating() || !(value instanceof Call call) || value.constant()) {
      return digits(value);
    }
    List<Expr> args = call.args();
    return switch (call.builtin()) {
      case DOUBLE_ADD -> exactly(Builtin.ADD, args);
      case DOUBLE_SUBTRACT -> exactly(Builtin.SUBTRACT, args);
      case DOUBLE_MULTIPLY -> exactly(Builtin.MULTIPLY, args);
      case NEGATE, ABS, COALESCE, CASE -> exactly(call.builtin(), args);
      case DOUBLE_POWER ->
          args.get(1) instanceof Literal exponent
                  && exponent.value() instanceof BigDecimal times
                  && times.signum() > 0
                  && times.compareTo(BigDecimal.valueOf(MAX_EXPONENT)) <= 0
              ? Collections.nCopies(times.intValue(), summand(args.get(0))).stream()
                  .reduce((a, b) -> Typing.call(Builtin.MULTIPLY, a, b))
                  .orElseThrow()
              : digits(value);
      case DOUBLE_DIVIDE ->
          args.get(1).constant()
              ? Typing.call(
                  Builtin.DIVIDE,
                  Typing.cast(summand(args.get(0)), Typing.ANY_DECIMAL),
                  summand(args.get(1)))
              : digits(value);
      default -> digits(value);
    };
  }

  private static Expr exactly(Builtin builtin, List<Expr> args) {
    return Typing.call(builtin, args.stream().map(Floating::summand).toList());
  }

  /**
   * The number with which exact values of that scale compare as their nearest doubles do with
   * {@code constant}. So the constant's type changes nothing in the template.
   */
  static BigDecimal bound(BigDecimal constant, Comparison comparison, int scale) {
    BigDecimal low = least(constant.doubleValue(), scale);
    BigDecimal high = least(-constant.doubleValue(), scale).negate();
    if (!comparison.list()) {
      return comparison == Comparison.LESS || comparison == Comparison.AT_LEAST ? low : high;
    } else if (low.compareTo(high) < 0) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "Several values of the other side would equal this DOUBLE PRECISION constant. Cast that"
              + " side to DOUBLE PRECISION too, or leave the constant a decimal.");
    }
    return low.compareTo(high) == 0 ? low : constant;
  }

  /** The least number of that scale whose nearest double is not below the value. */
  private static BigDecimal least(double value, int scale) {
    BigDecimal edge = Doubles.lowerEdge(value).setScale(scale, RoundingMode.CEILING);
    return edge.doubleValue() < value ? edge.add(edge.ulp()) : edge;
  }
}
