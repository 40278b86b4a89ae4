package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.DoubleMath;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;

/** Functions and casts of DOUBLE PRECISION. */
final class DoubleFunctions {
  static final List<ScalarFunction> ALL =
      List.of(
          new ScalarFunction(
              "TO_DOUBLE",
              List.of(Argument.NUMBER_OR_TEXT),
              DoubleMath::converted,
              args ->
                  args.get(0) instanceof String text
                      ? Conversions.parse(text, DataType.DOUBLE)
                      : DoubleMath.nearest(args.number(0)),
              "%s"),
          new ScalarFunction(
              "DOUBLE_DIGITS",
              List.of(Argument.DOUBLE),
              type -> DataType.decimal(type.precision(), type.scale()),
              args -> args.get(0),
              "%s"),
          ScalarFunction.of(
              "DOUBLE_POWER",
              DataType.DOUBLE,
              args -> DoubleMath.power(args.number(0), args.count(1)),
              Argument.DOUBLE,
              Argument.WHOLE),
          onDouble("DOUBLE_SQRT", DataType.DOUBLE, DoubleMath::squareRoot),
          onDouble(
              "DOUBLE_ROUND", DataType.DOUBLE, n -> Doubles.decimal(Math.rint(n.doubleValue()))),
          onDouble("DOUBLE_WHOLE", NumberTypes.QUOTIENT, DoubleMath::whole),
          onDouble("DOUBLE_NUMERIC", NumberTypes.QUOTIENT, DoubleMath::numeric),
          onDouble("DOUBLE_TEXT", DataType.TEXT, n -> Doubles.text(n.doubleValue())));

  private DoubleFunctions() {}

  private static ScalarFunction onDouble(
      String name, DataType type, Function<BigDecimal, Object> value) {
    return ScalarFunction.of(name, type, args -> value.apply(args.number(0)), Argument.DOUBLE);
  }
}
