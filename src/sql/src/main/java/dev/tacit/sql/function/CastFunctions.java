package dev.tacit.sql.function;

import com.google.common.base.Enums;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.DoubleMath;
import dev.tacit.sql.type.NumberTypes;
import dev.tacit.sql.type.Zones;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** The steps of casts and comparisons that a plain CAST does not make. */
final class CastFunctions {
  static final List<ScalarFunction> ALL =
      List.of(
          ScalarFunction.of(
              "REAL_TEXT",
              DataType.TEXT,
              args -> Conversions.cast(args.get(0), DataType.REAL, DataType.TEXT),
              Argument.DOUBLE),
          ScalarFunction.of(
              "REAL_NUMERIC",
              NumberTypes.QUOTIENT,
              args -> Conversions.cast(args.get(0), DataType.REAL, NumberTypes.QUOTIENT),
              Argument.DOUBLE),
          ScalarFunction.of(
                  "CHAR_SHOWN",
                  DataType.TEXT,
                  args -> args.get(0),
                  new Argument("a CHAR", DataType.CHAR::equals, DataType.CHAR))
              .neverFails(),
          new ScalarFunction(
              "ROUND_TIME",
              List.of(
                  new Argument(
                      "a time",
                      type ->
                          type.temporal() || type.is(Declared.TIME) || type.is(Declared.INTERVAL),
                      DataType.TEXT),
                  Argument.WHOLE),
              type -> type,
              args -> Conversions.roundTime(args.get(0), args.count(1)),
              null),
          ScalarFunction.of(
              "DOUBLE_BOUND",
              NumberTypes.QUOTIENT,
              args ->
                  DoubleMath.bound(
                      args.number(0),
                      Enums.getIfPresent(Comparison.class, args.text(1)).or(Comparison.IN),
                      Math.max(0, Math.min(args.count(2), NumberTypes.QUOTIENT.scale()))),
              Argument.DOUBLE,
              Argument.TEXT,
              Argument.WHOLE),
          ScalarFunction.of(
              "CLOCK_BOUND",
              DataType.TIMESTAMP,
              args ->
                  Zones.bound(
                      (Instant) args.get(0),
                      (Boolean) args.get(1) ? DataType.Kind.DATE : DataType.Kind.TIMESTAMP,
                      ZoneId.of(args.text(2))),
              Argument.INSTANT,
              new Argument("a Boolean", DataType.BOOLEAN::equals, DataType.BOOLEAN),
              Argument.TEXT));

  private CastFunctions() {}
}
