package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.type.DecimalMath;
import dev.tacit.sql.type.DoubleMath;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** Functions of any number. */
final class NumberFunctions {
  static final List<ScalarFunction> ALL =
      List.of(
          whole("FLOOR", n -> n.setScale(0, RoundingMode.FLOOR)).inDuckDb("floor(%s)"),
          whole("CEIL", n -> n.setScale(0, RoundingMode.CEILING)).inDuckDb("ceil(%s)"),
          whole("TRUNC", n -> n.setScale(0, RoundingMode.DOWN)).inDuckDb("trunc(%s)"),
          whole("SIGN", n -> BigDecimal.valueOf(n.signum())).inDuckDb("sign(%s)"),
          toPlaces("ROUND_PLACES", RoundingMode.HALF_UP, Argument.EXACT),
          toPlaces("ROUND_PLACES", RoundingMode.HALF_UP, Argument.NUMBER),
          toPlaces("TRUNC_PLACES", RoundingMode.DOWN, Argument.EXACT),
          toPlaces("TRUNC_PLACES", RoundingMode.DOWN, Argument.NUMBER),
          ScalarFunction.of(
              "DIV",
              NumberTypes.QUOTIENT,
              args -> args.number(0).divide(args.number(1), 0, RoundingMode.DOWN),
              Argument.EXACT,
              Argument.EXACT),
          widthBucket(Argument.EXACT, NumberFunctions::exactBucket),
          widthBucket(Argument.NUMBER, NumberFunctions::doubleBucket));

  private NumberFunctions() {}

  /** A double becomes a decimal first. */
  private static ScalarFunction toPlaces(String name, RoundingMode mode, Argument number) {
    boolean floating = number.accepts().test(DataType.DOUBLE);
    return ScalarFunction.of(
            name,
            NumberTypes.QUOTIENT,
            args -> {
              int most = NumberTypes.QUOTIENT.precision();
              int places = Math.max(-most, Math.min(NumberTypes.QUOTIENT.scale(), args.count(1)));
              return (floating ? DoubleMath.numeric(args.number(0)) : args.number(0))
                  .setScale(places, mode)
                  .setScale(Math.max(0, places), mode);
            },
            number,
            Argument.WHOLE)
        .neverFails()
        .internal();
  }

  private static ScalarFunction widthBucket(Argument number, ToLongFunction<Arguments> within) {
    return ScalarFunction.of(
        "WIDTH_BUCKET",
        NumberTypes.INTEGER,
        args -> {
          int direction = args.number(2).compareTo(args.number(1));
          if (direction == 0
              || args.number(3).signum() <= 0
              || args.number(3).compareTo(BigDecimal.valueOf(Integer.MAX_VALUE)) >= 0) {
            throw Arguments.invalid(
                "WIDTH_BUCKET needs two different bounds, and a count of buckets that is a"
                    + " positive INTEGER.");
          }
          return args.number(0).compareTo(args.number(1)) == -direction
              ? BigDecimal.ZERO
              : args.number(0).compareTo(args.number(2)) != -direction
                  ? args.number(3).add(BigDecimal.ONE)
                  : BigDecimal.valueOf(within.applyAsLong(args) + 1);
        },
        number,
        number,
        number,
        Argument.WHOLE);
  }

  /** The quotient is rounded as any other is, which can carry a value into the next bucket. */
  private static long exactBucket(Arguments args) {
    return DecimalMath.divide(
            args.number(0).subtract(args.number(1)).multiply(args.number(3)),
            args.number(2).subtract(args.number(1)))
        .longValue();
  }

  private static long doubleBucket(Arguments args) {
    double low = args.number(1).doubleValue();
    double offset = args.number(0).doubleValue() - low;
    double width = args.number(2).doubleValue() - low;
    double scaled = args.number(3).doubleValue() * offset;
    if (!Double.isFinite(scaled) || !Double.isFinite(width) || width == 0) {
      throw new ArithmeticException();
    }
    return (long) (scaled / width + 1) - 1;
  }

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
