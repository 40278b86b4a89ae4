package dev.tacit.planner.algebra;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scalar functions that are NULL when an argument is. Each is defined once: its types, its
 * value in Java, and DuckDB's spelling of the same value. One that DuckDB can compute never fails.
 */
public final class Library {
  private static final Map<Builtin, Definition> DEFINITIONS = new EnumMap<>(Builtin.class);

  /** What an argument must be. */
  enum Takes {
    NUMBER("a number", DataType::numeric),
    WHOLE("a whole number", type -> type.kind() == DataType.Kind.INTEGER),
    TEXT("text", DataType.TEXT::equals),
    TIME("a date or timestamp", DataType::temporal),
    CLOCK(
        "a date or a timestamp without a zone",
        Set.of(DataType.DATE, DataType.TIMESTAMP)::contains),
    INSTANT("a TIMESTAMPTZ", DataType.TIMESTAMPTZ::equals),
    DOUBLE("a DOUBLE PRECISION number", DataType::floating),
    NUMBER_OR_TEXT("a number", type -> type.numeric() || type.equals(DataType.TEXT));

    final String wanted;

    @SuppressWarnings("ImmutableEnumChecker")
    final Predicate<DataType> accepts;

    Takes(String wanted, Predicate<DataType> accepts) {
      this.wanted = wanted;
      this.accepts = accepts;
    }
  }

  /**
   * One function.
   *
   * @param type its result, from the type of its first argument
   * @param duckDb a format, with the arguments in order; null if only Java computes it
   */
  public record Definition(
      List<Takes> takes,
      UnaryOperator<DataType> type,
      Function<List<Object>, Object> value,
      @Nullable String duckDb) {
    public int arity() {
      return takes.size();
    }
  }

  static {
    whole(Builtin.FLOOR, "floor(%s)", n -> n.setScale(0, RoundingMode.FLOOR));
    whole(Builtin.CEIL, "ceil(%s)", n -> n.setScale(0, RoundingMode.CEILING));
    whole(Builtin.TRUNC, "trunc(%s)", n -> n.setScale(0, RoundingMode.DOWN));
    whole(Builtin.SIGN, "sign(%s)", n -> BigDecimal.valueOf(n.signum()));

    field(Builtin.QUARTER_OF_YEAR, "quarter", IsoFields.QUARTER_OF_YEAR);
    field(Builtin.WEEK_OF_YEAR, "week", IsoFields.WEEK_OF_WEEK_BASED_YEAR);
    field(Builtin.DAY_OF_WEEK, "isodow", ChronoField.DAY_OF_WEEK);
    field(Builtin.DAY_OF_YEAR, "dayofyear", ChronoField.DAY_OF_YEAR);
    define(
        Builtin.EPOCH_MICROS,
        DataType.integer(18),
        "epoch_us(CAST(%s AS TIMESTAMP))",
        args -> Values.ordinal(args.get(0)).setScale(0, RoundingMode.HALF_UP),
        Takes.TIME);
    define(
        Builtin.MICROS_OF_MINUTE,
        Typing.INTEGER,
        "microsecond(CAST(%s AS TIMESTAMP))",
        args -> BigDecimal.valueOf(time(args).getLong(ChronoField.MICRO_OF_DAY) % 60_000_000),
        Takes.TIME);

    start(Builtin.START_OF_YEAR, "year", t -> day(t).withDayOfYear(1));
    start(Builtin.START_OF_QUARTER, "quarter", t -> day(t).with(IsoFields.DAY_OF_QUARTER, 1));
    start(Builtin.START_OF_MONTH, "month", t -> day(t).withDayOfMonth(1));
    start(Builtin.START_OF_WEEK, "week", t -> day(t).with(DayOfWeek.MONDAY));
    start(Builtin.START_OF_DAY, "day", Library::day);
    start(Builtin.START_OF_HOUR, "hour", t -> t.truncatedTo(ChronoUnit.HOURS));
    start(Builtin.START_OF_MINUTE, "minute", t -> t.truncatedTo(ChronoUnit.MINUTES));
    start(Builtin.START_OF_SECOND, "second", t -> t.truncatedTo(ChronoUnit.SECONDS));

    text(Builtin.LOWER, "lower(%s)", args -> Text.map(string(args, 0), Character::toLowerCase));
    // DuckDB alone makes a capital of the sharp s, so both forms pass through it tagged. Splitting
    // the text instead takes a macro and a lambda, whose nesting DuckDB binds in exponential time.
    text(
        Builtin.UPPER,
        "replace(replace(upper(replace(replace(%s, 'ẞ', 'ẞ0'), 'ß', 'ẞ1')), 'ẞ1', 'ß'), 'ẞ0', 'ẞ')",
        args -> Text.map(string(args, 0), Character::toUpperCase));
    text(
        Builtin.LTRIM,
        "ltrim(%s, %s)",
        args -> Text.trimStart(string(args, 0), string(args, 1)),
        Takes.TEXT);
    text(
        Builtin.RTRIM,
        "rtrim(%s, %s)",
        args -> Text.trimEnd(string(args, 0), string(args, 1)),
        Takes.TEXT);
    text(
        Builtin.REPLACE,
        "replace(%s, %s, %s)",
        args -> Text.replace(string(args, 0), string(args, 1), string(args, 2)),
        Takes.TEXT,
        Takes.TEXT);
    text(
        Builtin.LEFT,
        "left(%s, " + clamped("%s") + ")",
        args -> Text.left(string(args, 0), count(args, 1)),
        Takes.WHOLE);
    text(
        Builtin.RIGHT,
        "right(%s, " + clamped("%s") + ")",
        args -> Text.right(string(args, 0), count(args, 1)),
        Takes.WHOLE);
    text(
        Builtin.SPLIT_PART,
        "CASE WHEN %1$s IS NULL OR %2$s IS NULL OR %3$s IS NULL THEN NULL WHEN %2$s <> '' THEN"
            + " split_part(%1$s, %2$s, "
            + clamped("%3$s")
            + ") WHEN abs(%3$s) = 1 THEN %1$s ELSE '' END",
        args -> Text.part(string(args, 0), string(args, 1), count(args, 2)),
        Takes.TEXT,
        Takes.WHOLE);
    define(
        Builtin.STRPOS,
        Typing.INTEGER,
        "strpos(%s, %s)",
        args -> BigDecimal.valueOf(Text.position(string(args, 0), string(args, 1))),
        Takes.TEXT,
        Takes.TEXT);
    defineDoubles();
    defineInstants();
  }

  private Library() {}

  private static void defineDoubles() {
    DEFINITIONS.put(
        Builtin.TO_DOUBLE,
        new Definition(
            List.of(Takes.NUMBER_OR_TEXT),
            Floating::converted,
            args ->
                args.get(0) instanceof String text
                    ? Conversions.parse(text, DataType.DOUBLE)
                    : Floating.nearest((BigDecimal) args.get(0)),
            "%s"));
    DEFINITIONS.put(
        Builtin.DOUBLE_DIGITS,
        new Definition(
            List.of(Takes.DOUBLE),
            type -> DataType.decimal(type.precision(), type.scale()),
            args -> args.get(0),
            "%s"));
    define(
        Builtin.DOUBLE_POWER,
        DataType.DOUBLE,
        null,
        args -> Floating.power((BigDecimal) args.get(0), count(args, 1)),
        Takes.DOUBLE,
        Takes.WHOLE);
    onDouble(Builtin.DOUBLE_SQRT, DataType.DOUBLE, Floating::squareRoot);
    onDouble(
        Builtin.DOUBLE_ROUND, DataType.DOUBLE, n -> Doubles.decimal(Math.rint(n.doubleValue())));
    onDouble(Builtin.DOUBLE_WHOLE, Typing.QUOTIENT, Floating::whole);
    onDouble(Builtin.DOUBLE_NUMERIC, Typing.QUOTIENT, Floating::numeric);
    onDouble(Builtin.DOUBLE_TEXT, DataType.TEXT, n -> Doubles.text(n.doubleValue()));
  }

  private static void defineInstants() {
    define(
        Builtin.ZONE_ID,
        DataType.TEXT,
        null,
        args -> Zones.operand(string(args, 0)).getId(),
        Takes.TEXT);
    define(
        Builtin.WALL_TIME,
        DataType.TIMESTAMP,
        null,
        args -> zoned(args).toLocalDateTime(),
        Takes.INSTANT,
        Takes.TEXT);
    define(
        Builtin.INSTANT_OF,
        DataType.TIMESTAMPTZ,
        null,
        args -> Zones.instant(args.get(0), zone(args)),
        Takes.CLOCK,
        Takes.TEXT);

    define(
        Builtin.INSTANT_TEXT,
        DataType.TEXT,
        null,
        args -> Conversions.text(zoned(args)),
        Takes.INSTANT,
        Takes.TEXT);
    define(
        Builtin.PARSE_INSTANT,
        DataType.TIMESTAMPTZ,
        null,
        args -> Conversions.instant(string(args, 0), zone(args)),
        Takes.TEXT,
        Takes.TEXT);
    onClocks(Builtin.ADD_WALL_MONTHS, ChronoUnit.MONTHS);
    onClocks(Builtin.ADD_WALL_SECONDS, ChronoUnit.SECONDS);
  }

  private static void onDouble(Builtin builtin, DataType type, Function<BigDecimal, Object> value) {
    define(builtin, type, null, args -> value.apply((BigDecimal) args.get(0)), Takes.DOUBLE);
  }

  /** Adding nothing leaves an instant in the pass through a repeated hour that it was in. */
  private static void onClocks(Builtin builtin, ChronoUnit unit) {
    define(
        builtin,
        DataType.TIMESTAMPTZ,
        null,
        args -> {
          long amount = ((BigDecimal) args.get(1)).longValueExact();
          return amount == 0
              ? args.get(0)
              : Zones.instant(zoned(args).toLocalDateTime().plus(amount, unit), zone(args));
        },
        Takes.INSTANT,
        Takes.WHOLE,
        Takes.TEXT);
  }

  private static ZoneId zone(List<Object> args) {
    return ZoneId.of(string(args, args.size() - 1));
  }

  private static ZonedDateTime zoned(List<Object> args) {
    return ((Instant) args.get(0)).atZone(zone(args));
  }

  public static Optional<Definition> of(Builtin builtin) {
    return Optional.ofNullable(DEFINITIONS.get(builtin));
  }

  public static Optional<Builtin> named(String name, int arguments) {
    return DEFINITIONS.entrySet().stream()
        .filter(
            entry -> entry.getKey().name().equals(name) && entry.getValue().arity() == arguments)
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static void define(
      Builtin builtin,
      DataType type,
      @Nullable String duckDb,
      Function<List<Object>, Object> value,
      Takes... takes) {
    DEFINITIONS.put(builtin, new Definition(List.of(takes), first -> type, value, duckDb));
  }

  private static void whole(Builtin builtin, String duckDb, UnaryOperator<BigDecimal> value) {
    DEFINITIONS.put(
        builtin,
        new Definition(
            List.of(Takes.NUMBER),
            number ->
                number.floating()
                    ? DataType.floating(number.integerDigits() + 1, 0)
                    : DataType.decimal(number.integerDigits() + 1, 0),
            args -> value.apply((BigDecimal) args.get(0)),
            duckDb));
  }

  private static void field(Builtin builtin, String duckDb, TemporalField field) {
    define(
        builtin,
        DataType.decimal(3, 0),
        duckDb + "(%s)",
        args -> BigDecimal.valueOf(time(args).getLong(field)),
        Takes.TIME);
  }

  private static void start(Builtin builtin, String unit, UnaryOperator<LocalDateTime> value) {
    define(
        builtin,
        DataType.TIMESTAMP,
        "date_trunc('" + unit + "', CAST(%s AS TIMESTAMP))",
        args -> value.apply(time(args)),
        Takes.TIME);
  }

  private static void text(
      Builtin builtin, String duckDb, Function<List<Object>, Object> value, Takes... more) {
    define(
        builtin,
        DataType.TEXT,
        duckDb,
        value,
        Stream.concat(Stream.of(Takes.TEXT), Stream.of(more)).toArray(Takes[]::new));
  }

  /** No text is that long, and DuckDB fails on longer counts. */
  private static String clamped(String count) {
    return "CAST(list_transform(["
        + count
        + "], lambda n: CASE WHEN n > 1e9 THEN 1000000000 WHEN n < -1e9 THEN -1000000000 ELSE n"
        + " END)[1] AS BIGINT)";
  }

  private static int count(List<Object> args, int index) {
    return (int) Math.max(-1e9, Math.min(1e9, ((BigDecimal) args.get(index)).doubleValue()));
  }

  private static String string(List<Object> args, int index) {
    return (String) args.get(index);
  }

  private static LocalDateTime time(List<Object> args) {
    return Values.timestamp(args.get(0));
  }

  private static LocalDateTime day(LocalDateTime time) {
    return time.truncatedTo(ChronoUnit.DAYS);
  }
}
