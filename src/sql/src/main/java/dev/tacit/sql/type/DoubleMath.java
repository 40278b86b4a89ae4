package dev.tacit.sql.type;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** IEEE arithmetic on doubles that travel as decimals. It fails where PostgreSQL's does. */
public final class DoubleMath {
  public static final int MAX_EXPONENT = 16;

  private DoubleMath() {}

  public static BigDecimal add(BigDecimal a, BigDecimal b) {
    return checked(a.doubleValue() + b.doubleValue(), false);
  }

  public static BigDecimal subtract(BigDecimal a, BigDecimal b) {
    return checked(a.doubleValue() - b.doubleValue(), false);
  }

  public static BigDecimal multiply(BigDecimal a, BigDecimal b) {
    return checked(a.doubleValue() * b.doubleValue(), a.doubleValue() != 0 && b.doubleValue() != 0);
  }

  public static BigDecimal divide(BigDecimal a, BigDecimal b) {
    if (b.doubleValue() == 0) {
      throw new ArithmeticException();
    }
    return checked(a.doubleValue() / b.doubleValue(), a.doubleValue() != 0);
  }

  /** The double nearest to a number. */
  public static BigDecimal nearest(BigDecimal number) {
    return checked(number.doubleValue(), number.signum() != 0);
  }

  /** Rounded once, as the C library's pow is. */
  public static BigDecimal power(BigDecimal base, int exponent) {
    if (exponent > MAX_EXPONENT) {
      throw new ArithmeticException();
    }
    return nearest(new BigDecimal(base.doubleValue()).pow(exponent));
  }

  public static BigDecimal squareRoot(BigDecimal number) {
    if (number.signum() < 0) {
      throw new ArithmeticException();
    }
    return Doubles.decimal(Math.sqrt(number.doubleValue()));
  }

  /** The nearest whole number, with every digit of its binary value. Ties go to the even one. */
  public static BigDecimal whole(BigDecimal number) {
    return new BigDecimal(Math.rint(number.doubleValue()));
  }

  /** The REAL nearest to a double, as the double that it equals. */
  public static BigDecimal narrowed(BigDecimal number) {
    return real((float) number.doubleValue(), number);
  }

  /** The same for an exact number, which is rounded once. */
  public static BigDecimal nearestReal(BigDecimal number) {
    return real(Float.parseFloat(number.toString()), number);
  }

  private static BigDecimal real(float value, BigDecimal source) {
    if (!Float.isFinite(value) || (value == 0 && source.signum() != 0)) {
      throw new TacitException(
          ErrorCode.ARITHMETIC,
          "A value is outside the range of REAL, 1e-45 to 3.4e38. Use DOUBLE PRECISION.");
    }
    return Doubles.decimal(value);
  }

  /** The 15 digits that PostgreSQL keeps in a cast to NUMERIC. */
  public static BigDecimal numeric(BigDecimal number) {
    return numeric(number, Doubles.FAITHFUL_DIGITS);
  }

  static BigDecimal numeric(BigDecimal number, int digits) {
    BigDecimal kept =
        new BigDecimal(number.doubleValue())
            .round(new MathContext(digits, RoundingMode.HALF_EVEN))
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

  /** The type of a number once it is a double: the same digits, if a double holds them all. */
  public static DataType converted(DataType source) {
    return source.floating() || (source.numeric() && source.precision() <= Doubles.FAITHFUL_DIGITS)
        ? DataType.floating(source.precision(), source.scale())
        : DataType.DOUBLE;
  }

  /**
   * The number with which exact values of that scale compare as their nearest doubles do with
   * {@code constant}. So the constant's type changes nothing in the template.
   */
  public static BigDecimal bound(BigDecimal constant, Comparison comparison, int scale) {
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
