package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.Zones;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Functions between instants and the clocks of a zone, which is their last argument. */
final class InstantFunctions {
  static final List<ScalarFunction> ALL =
      List.of(
          ScalarFunction.of(
              "ZONE_ID", DataType.TEXT, args -> Zones.operand(args.text(0)).getId(), Argument.TEXT),
          ScalarFunction.of(
              "WALL_TIME",
              DataType.TIMESTAMP,
              args -> zoned(args).toLocalDateTime(),
              Argument.INSTANT,
              Argument.TEXT),
          ScalarFunction.of(
              "INSTANT_OF",
              DataType.TIMESTAMPTZ,
              args -> Zones.instant(args.get(0), args.zone()),
              Argument.CLOCK,
              Argument.TEXT),
          ScalarFunction.of(
              "INSTANT_TEXT",
              DataType.TEXT,
              args -> Conversions.text(zoned(args)),
              Argument.INSTANT,
              Argument.TEXT),
          ScalarFunction.of(
              "PARSE_INSTANT",
              DataType.TIMESTAMPTZ,
              args -> Conversions.instant(args.text(0), args.zone()),
              Argument.TEXT,
              Argument.TEXT),
          onClocks("ADD_WALL_MONTHS", ChronoUnit.MONTHS),
          onClocks("ADD_WALL_SECONDS", ChronoUnit.SECONDS));

  private InstantFunctions() {}

  /** Adding nothing leaves an instant in the pass through a repeated hour that it was in. */
  private static ScalarFunction onClocks(String name, ChronoUnit unit) {
    return ScalarFunction.of(
            name,
            DataType.TIMESTAMPTZ,
            args -> {
              long amount = args.number(1).longValueExact();
              return amount == 0
                  ? args.get(0)
                  : Zones.instant(zoned(args).toLocalDateTime().plus(amount, unit), args.zone());
            },
            Argument.INSTANT,
            Argument.WHOLE,
            Argument.TEXT)
        // It leaves the calendar only where the same sum without a zone does.
        .neverFails();
  }

  private static ZonedDateTime zoned(Arguments args) {
    return ((Instant) args.get(0)).atZone(args.zone());
  }
}
