package dev.tacit.sql.function;

import static dev.tacit.sql.function.Argument.TEXT;
import static dev.tacit.sql.function.Argument.WHOLE;

import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions of regular expressions. */
final class RegexFunctions {
  private static final Argument PATTERN = TEXT.checked(String.class, text -> Regex.of(text, ""));
  private static final Argument LOCATING =
      TEXT.checked(String.class, text -> Regex.of(text, "").locating());
  private static final Argument FLAGS =
      TEXT.checked(String.class, flags -> RegexParser.ignoresCase(flags, false));

  static final List<ScalarFunction> ALL =
      Stream.of(
              ScalarFunction.of(
                      "REGEXP_LIKE",
                      DataType.BOOLEAN,
                      args -> regex(args, 2).isIn(args.text(0)),
                      TEXT,
                      PATTERN,
                      FLAGS)
                  .neverFails()
                  .optionalAfter(2),
              ScalarFunction.of(
                      "REGEXP_COUNT",
                      NumberTypes.INTEGER,
                      args ->
                          BigDecimal.valueOf(
                              regex(args, 3).matches(args.text(0), atLeast(1, args, 2)).count()),
                      TEXT,
                      LOCATING,
                      WHOLE,
                      FLAGS)
                  .optionalAfter(2),
              ScalarFunction.of(
                      "REGEXP_SUBSTR",
                      DataType.TEXT,
                      RegexFunctions::substring,
                      TEXT,
                      LOCATING,
                      WHOLE,
                      WHOLE,
                      FLAGS,
                      WHOLE)
                  .mayBeNull()
                  .optionalAfter(2),
              ScalarFunction.of(
                      "REGEXP_REPLACE",
                      DataType.TEXT,
                      args -> replace(args, 1, args.text(3, "")),
                      TEXT,
                      LOCATING,
                      TEXT,
                      TEXT)
                  .optionalAfter(3),
              ScalarFunction.of(
                      "REGEXP_REPLACE",
                      DataType.TEXT,
                      args -> replace(args, atLeast(1, args, 3), args.text(5, "")),
                      TEXT,
                      LOCATING,
                      TEXT,
                      WHOLE,
                      WHOLE,
                      TEXT)
                  .optionalAfter(4),
              Stream.of(
                  ScalarFunction.of(
                          "SUBSTRING_OF", DataType.TEXT, RegexFunctions::firstGroup, TEXT, LOCATING)
                      .mayBeNull()
                      .internal(),
                  ScalarFunction.of(
                          "SIMILAR_REGEX",
                          DataType.TEXT,
                          args -> SimilarPattern.regex(args.text(0), args.text(1)),
                          TEXT,
                          TEXT)
                      .internal()))
          .flatMap(overloads -> overloads)
          .toList();

  private RegexFunctions() {}

  private static Regex regex(Arguments args, int flags) {
    return Regex.of(args.text(1), args.text(flags, ""));
  }

  /** An argument that is {@code least} when it is left out. */
  private static int atLeast(int least, Arguments args, int index) {
    int value = args.count(index, least);
    if (value < least) {
      throw Arguments.invalid(
          "Argument " + (index + 1) + " of a REGEXP function must be at least " + least + ".");
    }
    return value;
  }

  private static @Nullable String firstGroup(Arguments args) {
    Regex regex = Regex.of(args.text(1), "");
    return regex
        .matches(args.text(0), 1)
        .findFirst()
        .map(match -> match.group(Math.min(1, regex.groups)))
        .orElse(null);
  }

  private static @Nullable String substring(Arguments args) {
    Regex regex = regex(args, 4);
    int asked = atLeast(0, args, 5);
    int group = asked == 1 && regex.groups == 0 ? 0 : asked;
    return regex
        .matches(args.text(0), atLeast(1, args, 2))
        .skip(atLeast(1, args, 3) - 1L)
        .findFirst()
        .map(match -> match.group(group))
        .orElse(null);
  }

  private static String replace(Arguments args, int start, String flags) {
    String text = args.text(0);
    // Which match is replaced; 0 for all.
    int which = args.values().size() > 4 ? atLeast(0, args, 4) : flags.contains("g") ? 0 : 1;
    Stream<Regex.Match> matches =
        Regex.of(args.text(1), flags.replace("g", "")).matches(text, start);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Regex.Match match : (which == 0 ? matches : matches.skip(which - 1L).limit(1)).toList()) {
      result.append(text, copied, match.start);
      expand(args.text(2), match, result);
      copied = match.end;
    }
    return result.append(text, copied, text.length()).toString();
  }

  private static void expand(String replacement, Regex.Match match, StringBuilder result) {
    for (int i = 0; i < replacement.length(); i++) {
      char c = replacement.charAt(i);
      int group =
          c == '\\' && i + 1 < replacement.length()
              ? "&123456789".indexOf(replacement.charAt(i + 1))
              : -1;
      result.append(group < 0 ? c : Objects.requireNonNullElse(match.group(group), ""));
      i += group >= 0 || replacement.startsWith("\\\\", i) ? 1 : 0;
      SqlLimit.COMPUTED_TEXT.require(result.length());
    }
  }
}
