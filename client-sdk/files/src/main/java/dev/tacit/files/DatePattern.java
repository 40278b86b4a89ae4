package dev.tacit.files;

import dev.tacit.protocol.error.TacitException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A checked strptime pattern, with shorthands expanded.
 *
 * @param directives the pattern, using only %Y %y %m %b %d %a %H %I %M %S %f %p %z and %%
 */
record DatePattern(String directives) {
  private static final Pattern DIRECTIVE = Pattern.compile("%-?(.?)");

  static DatePattern parse(String strptime) {
    StringBuilder seen = new StringBuilder();
    String directives =
        DIRECTIVE
            .matcher(strptime.trim())
            .replaceAll(
                match -> {
                  String expanded = expand(match.group(1), strptime);
                  seen.append(expanded.replaceAll("[^A-Za-z]", ""));
                  return expanded;
                });
    String letters = seen.toString();
    if (Stream.of("Yy", "mb", "d")
        .anyMatch(part -> letters.replaceAll("[^" + part + "]", "").length() != 1)) {
      throw bad(strptime, "must have one year, one month and one day, as in %d/%m/%Y");
    }
    if (letters.contains("I") != letters.contains("p")) {
      throw bad(strptime, "must use %I with %p for a 12-hour clock, or %H alone");
    }
    return new DatePattern(directives);
  }

  private static String expand(String letter, String strptime) {
    return switch (letter) {
      case "Y", "y", "m", "b", "d", "a", "H", "I", "M", "S", "f", "p", "z", "%" -> "%" + letter;
      case "B", "h" -> "%b";
      case "A" -> "%a";
      case "e" -> "%d";
      case "Z" -> "%z";
      case "F" -> "%Y-%m-%d";
      case "D" -> "%m/%d/%y";
      case "T" -> "%H:%M:%S";
      case "R" -> "%H:%M";
      default ->
          throw bad(
              strptime,
              "has the unknown directive %"
                  + letter
                  + ". Use %Y %y %m %b %d %a %H %I %M %S %f %p or %z");
    };
  }

  private static TacitException bad(String strptime, String problem) {
    return Refusals.badOption("--date-format '" + strptime + "' " + problem + ".");
  }

  /** The order that this implies for dates that end in their year, if it has that form itself. */
  @Nullable DateOrder order() {
    int day = directives.indexOf("%d");
    int month = directives.indexOf("%m");
    int year = Math.max(directives.indexOf("%Y"), directives.indexOf("%y"));
    if (month < 0 || year < day) {
      return null;
    }
    return day < month ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST;
  }

  /** Whether text in ISO 8601's form means something else under this pattern. */
  boolean contradictsIso() {
    return directives.matches("%Y.%d.%m.*");
  }

  boolean shortYear() {
    return directives.contains("%y");
  }
}
