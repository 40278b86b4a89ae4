package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Functions of text. */
final class TextFunctions {
  static final List<ScalarFunction> ALL =
      List.of(
          text("LOWER", args -> Text.map(args.text(0), Character::toLowerCase))
              .inDuckDb("lower(%s)"),
          // DuckDB alone makes a capital of the sharp s, so both forms pass through it tagged.
          // Splitting the text instead takes a lambda, whose nesting DuckDB binds in exponential
          // time.
          text("UPPER", args -> Text.map(args.text(0), Character::toUpperCase))
              .inDuckDb(
                  "replace(replace(upper(replace(replace(%s, 'ẞ', 'ẞ0'), 'ß', 'ẞ1')), 'ẞ1', 'ß'),"
                      + " 'ẞ0', 'ẞ')"),
          text("LTRIM", args -> Text.trimStart(args.text(0), args.text(1)), Argument.TEXT)
              .inDuckDb("ltrim(%s, %s)"),
          text("RTRIM", args -> Text.trimEnd(args.text(0), args.text(1)), Argument.TEXT)
              .inDuckDb("rtrim(%s, %s)"),
          text(
                  "REPLACE",
                  args -> Text.replace(args.text(0), args.text(1), args.text(2)),
                  Argument.TEXT,
                  Argument.TEXT)
              .inDuckDb("replace(%s, %s, %s)"),
          text("LEFT", args -> Text.left(args.text(0), args.count(1)), Argument.WHOLE)
              .inDuckDb("left(%s, " + clamped("%s") + ")"),
          text("RIGHT", args -> Text.right(args.text(0), args.count(1)), Argument.WHOLE)
              .inDuckDb("right(%s, " + clamped("%s") + ")"),
          text(
                  "SPLIT_PART",
                  args -> Text.part(args.text(0), args.text(1), args.count(2)),
                  Argument.TEXT,
                  Argument.WHOLE)
              .inDuckDb(
                  "CASE WHEN %1$s IS NULL OR %2$s IS NULL OR %3$s IS NULL THEN NULL WHEN %2$s <> ''"
                      + " THEN split_part(%1$s, %2$s, "
                      + clamped("%3$s")
                      + ") WHEN abs(%3$s) = 1 THEN %1$s ELSE '' END"),
          ScalarFunction.of(
                  "STRPOS",
                  NumberTypes.INTEGER,
                  args -> BigDecimal.valueOf(Text.position(args.text(0), args.text(1))),
                  Argument.TEXT,
                  Argument.TEXT)
              .inDuckDb("strpos(%s, %s)"));

  private TextFunctions() {}

  /** From a text, and {@code more} arguments, to a text. */
  private static ScalarFunction text(
      String name, Function<Arguments, Object> value, Argument... more) {
    return ScalarFunction.of(
        name,
        DataType.TEXT,
        value,
        Stream.concat(Stream.of(Argument.TEXT), Stream.of(more)).toArray(Argument[]::new));
  }

  /** No text is that long, and DuckDB fails on longer counts. */
  private static String clamped(String count) {
    return "CAST(list_transform(["
        + count
        + "], lambda n: CASE WHEN n > 1e9 THEN 1000000000 WHEN n < -1e9 THEN -1000000000 ELSE n"
        + " END)[1] AS BIGINT)";
  }
}
