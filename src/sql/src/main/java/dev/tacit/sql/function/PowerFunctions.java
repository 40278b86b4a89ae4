package dev.tacit.sql.function;

import static dev.tacit.sql.function.Argument.EXACT;
import static dev.tacit.sql.function.Argument.NUMBER;
import static dev.tacit.sql.function.Argument.WHOLE;
import static dev.tacit.sql.type.NumberTypes.QUOTIENT;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.type.DecimalMath;
import dev.tacit.sql.type.DoublePowers;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Logarithms and powers. Those of integers have the digits of a double. The rewriter gives them its
 * type too, since only it knows whether that would show a hidden constant to be 2 and not 2.0.
 */
final class PowerFunctions {
  static final List<ScalarFunction> ALL =
      Stream.of(
              unary("LN", x -> DecimalMath.ln(positive(x)), x -> DoublePowers.ln(positive(x))),
              common("LOG"),
              common("LOG10"),
              unary("EXP", DecimalMath::exp, DoublePowers::exp),
              Stream.of(
                  ScalarFunction.of(
                      "LOG",
                      QUOTIENT,
                      args -> DecimalMath.log(positive(args.number(0)), positive(args.number(1))),
                      EXACT,
                      EXACT),
                  power(QUOTIENT, DoublePowers::power, WHOLE),
                  power(QUOTIENT, DecimalMath::power, EXACT),
                  power(DataType.DOUBLE, DoublePowers::power, NUMBER)))
          .flatMap(overloads -> overloads)
          .toList();

  private PowerFunctions() {}

  private static Stream<ScalarFunction> common(String name) {
    return unary(
        name,
        x -> DecimalMath.log(BigDecimal.TEN, positive(x)),
        x -> DoublePowers.log10(positive(x)));
  }

  private static Stream<ScalarFunction> unary(
      String name, UnaryOperator<BigDecimal> ofDecimal, UnaryOperator<BigDecimal> ofDouble) {
    return Stream.of(
        ScalarFunction.of(name, QUOTIENT, args -> ofDouble.apply(args.number(0)), WHOLE),
        ScalarFunction.of(name, QUOTIENT, args -> ofDecimal.apply(args.number(0)), EXACT),
        ScalarFunction.of(name, DataType.DOUBLE, args -> ofDouble.apply(args.number(0)), NUMBER));
  }

  private static BigDecimal positive(BigDecimal number) {
    if (number.signum() <= 0) {
      throw Arguments.invalid(
          "Zero and negative numbers have no logarithm. Leave them out with WHERE or CASE.");
    }
    return number;
  }

  private static ScalarFunction power(
      DataType type, BinaryOperator<BigDecimal> value, Argument takes) {
    return ScalarFunction.of(
        "POWER",
        type,
        args -> {
          BigDecimal base = args.number(0);
          BigDecimal exponent = args.number(1);
          if ((base.signum() == 0 && exponent.signum() < 0)
              || (base.signum() < 0 && exponent.stripTrailingZeros().scale() > 0)) {
            throw Arguments.invalid(
                "Zero has no negative power, and a negative number has only whole ones. Leave them"
                    + " out with WHERE or CASE.");
          }
          return value.apply(base, exponent);
        },
        takes,
        takes);
  }
}
