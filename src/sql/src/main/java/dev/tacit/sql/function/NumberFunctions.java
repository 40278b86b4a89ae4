package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.UnaryOperator;

/** Functions of any number. */
final class NumberFunctions {
  static final List<ScalarFunction> ALL =
      List.of(
          whole("FLOOR", n -> n.setScale(0, RoundingMode.FLOOR)).inDuckDb("floor(%s)"),
          whole("CEIL", n -> n.setScale(0, RoundingMode.CEILING)).inDuckDb("ceil(%s)"),
          whole("TRUNC", n -> n.setScale(0, RoundingMode.DOWN)).inDuckDb("trunc(%s)"),
          whole("SIGN", n -> BigDecimal.valueOf(n.signum())).inDuckDb("sign(%s)"));

  private NumberFunctions() {}

  private static ScalarFunction whole(String name, UnaryOperator<BigDecimal> value) {
    return new ScalarFunction(
        name,
        List.of(Argument.NUMBER),
        number ->
            number.floating()
                ? DataType.floating(number.integerDigits() + 1, 0)
                : DataType.decimal(number.integerDigits() + 1, 0),
        args -> value.apply(args.number(0)),
        null);
  }
}
