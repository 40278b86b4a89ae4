package dev.tacit.sql.function;

import static dev.tacit.sql.function.Argument.TEXT;

import dev.tacit.protocol.table.DataType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions between values and texts of a format. */
final class FormatFunctions {
  /** A constant is checked before the value's type is known, so as the format of a time. */
  private static final Argument WRITTEN = TEXT.checked(String.class, TimeFormat::tokens);

  private static final Argument READ = TEXT.checked(String.class, TimeReader::tokens);

  static final List<ScalarFunction> ALL =
      Stream.of(
              toChar(Argument.EXACT, args -> NumberFormat.of(args.text(1)).exact(args.number(0))),
              toChar(
                  Argument.DOUBLE, args -> NumberFormat.of(args.text(1)).floating(args.number(0))),
              toChar(
                  Argument.INTERVAL_OR_TIME,
                  args ->
                      args.text(1).isEmpty()
                          ? null
                          : TimeFormat.format(args.interval(0), args.text(1))),
              toChar(Argument.TIME, FormatFunctions::time).map(ScalarFunction::neverFails),
              Stream.of(
                  ScalarFunction.of(
                      "TO_DATE",
                      DataType.DATE,
                      args -> new TimeReader(args.text(0), args.text(1)).time().toLocalDate(),
                      TEXT,
                      READ),
                  ScalarFunction.of(
                          "READ_INSTANT",
                          DataType.TIMESTAMPTZ,
                          args -> new TimeReader(args.text(0), args.text(1)).instant(args.zone()),
                          TEXT,
                          READ,
                          TEXT)
                      .internal()))
          .flatMap(overloads -> overloads)
          .toList();

  private FormatFunctions() {}

  /** With and without the session's zone. A time is NULL in an empty format. */
  private static Stream<ScalarFunction> toChar(
      Argument value, Function<Arguments, @Nullable Object> text) {
    return ScalarFunction.of("FORMATTED", DataType.TEXT, text, value, WRITTEN, TEXT)
        .mayBeNull()
        .internal()
        .optionalAfter(2);
  }

  /** PostgreSQL takes a date for the instant at which it starts. */
  private static @Nullable String time(Arguments args) {
    OffsetDateTime time =
        args.get(0) instanceof Instant || args.get(0) instanceof LocalDate
            ? args.instant(0).atZone(args.zone()).toOffsetDateTime()
            : args.time(0).atOffset(ZoneOffset.UTC);
    return args.text(1).isEmpty() ? null : TimeFormat.format(time, args.text(1));
  }
}
