package dev.tacit.sql.function;

import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Functions of text. */
final class TextFunctions {
  private static final Argument PADDED_LENGTH =
      Argument.WHOLE.checked(
          BigDecimal.class, length -> SqlLimit.COMPUTED_TEXT.require((long) length.doubleValue()));

  private static final Argument KEPT_LENGTH =
      Argument.WHOLE.checked(BigDecimal.class, TextFunctions::checkLength);

  private static final List<ScalarFunction> FIXED =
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
              .inDuckDb("strpos(%s, %s)"),
          text("INITCAP", args -> Text.capitalize(args.text(0))).neverFails(),
          // DuckDB keeps an accent with its letter, and PostgreSQL does not.
          text("REVERSE", args -> new StringBuilder(args.text(0)).reverse().toString())
              .neverFails(),
          text("REPEAT", args -> Text.repeat(args.text(0), args.count(1)), Argument.WHOLE),
          text(
                  "TRANSLATE",
                  args -> Text.translate(args.text(0), args.text(1), args.text(2)),
                  Argument.TEXT,
                  Argument.TEXT)
              .neverFails(),
          text("MD5", args -> md5(args.text(0))).inDuckDb("md5(%s)"),
          measure("ASCII", text -> text.isEmpty() ? 0 : text.codePointAt(0)).inDuckDb("ascii(%s)"),
          measure("OCTET_LENGTH", text -> text.getBytes(StandardCharsets.UTF_8).length)
              .inDuckDb("strlen(%s)"),
          ScalarFunction.of("CHR", DataType.TEXT, args -> character(args.count(0)), Argument.WHOLE),
          text(
                  "SUBSTRING_OF",
                  args -> Text.between(args.text(0), args.count(1), Long.MAX_VALUE),
                  Argument.WHOLE)
              // It has the traits of its namesake with a pattern, so that no plan tells them apart.
              .mayBeNull()
              .internal(),
          text("SUBSTRING_OF", TextFunctions::substring, Argument.WHOLE, KEPT_LENGTH)
              .neverFails()
              .internal());

  static final List<ScalarFunction> ALL =
      Stream.of(
              FIXED.stream(),
              pad("LPAD", (text, padding) -> padding + text),
              pad("RPAD", (text, padding) -> text + padding),
              text("OVERLAY", TextFunctions::overlay, Argument.TEXT, Argument.WHOLE, Argument.WHOLE)
                  .optionalAfter(3))
          .flatMap(functions -> functions)
          .toList();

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

  private static ScalarFunction measure(String name, ToIntFunction<String> value) {
    return ScalarFunction.of(
        name,
        NumberTypes.INTEGER,
        args -> BigDecimal.valueOf(value.applyAsInt(args.text(0))),
        Argument.TEXT);
  }

  private static Stream<ScalarFunction> pad(String name, BinaryOperator<String> join) {
    return text(
            name,
            args ->
                join.apply(
                    Text.left(args.text(0), Math.max(0, args.count(1))),
                    Text.padding(args.text(0), args.count(1), args.text(2, " "))),
            PADDED_LENGTH,
            Argument.TEXT)
        .neverFails()
        .optionalAfter(2);
  }

  private static void checkLength(BigDecimal length) {
    if (length.signum() < 0) {
      throw Arguments.invalid("SUBSTRING takes no negative length. Use GREATEST(length, 0).");
    }
  }

  private static String substring(Arguments args) {
    checkLength(args.number(2));
    return Text.between(
        args.text(0), args.count(1), (long) args.number(1).add(args.number(2)).doubleValue());
  }

  private static String overlay(Arguments args) {
    long start = args.count(2);
    if (start < 1) {
      throw Arguments.invalid("OVERLAY counts from 1. Give it a positive start.");
    }
    long rest = start + args.count(3, Text.length(args.text(1)));
    return Text.concat(
        Text.between(args.text(0), 1, start) + args.text(1),
        Text.between(args.text(0), rest, Long.MAX_VALUE));
  }

  private static String character(int code) {
    if (code < 1
        || !Character.isValidCodePoint(code)
        || Character.getType(code) == Character.SURROGATE) {
      throw Arguments.invalid("CHR takes the code of a Unicode character, from 1 to 1114111.");
    }
    return Character.toString(code);
  }

  private static String md5(String text) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("MD5").digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this JDK has no MD5", e);
    }
  }

  /** No text is that long, and DuckDB fails on longer counts. */
  private static String clamped(String count) {
    return "CAST(list_transform(["
        + count
        + "], lambda n: CASE WHEN n > 1e9 THEN 1000000000 WHEN n < -1e9 THEN -1000000000 ELSE n"
        + " END)[1] AS BIGINT)";
  }
}
