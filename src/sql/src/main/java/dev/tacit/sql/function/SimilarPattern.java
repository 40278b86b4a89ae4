package dev.tacit.sql.function;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;

/** Spells a pattern of SIMILAR TO as a regular expression. */
final class SimilarPattern {
  private SimilarPattern() {}

  static void checkEscape(String escape) {
    if (Text.length(escape) > 1) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER, "The escape of SIMILAR TO must be one character, or none.");
    }
  }

  static String regex(String pattern, String escape) {
    checkEscape(escape);
    StringBuilder regex = new StringBuilder("^(?:");
    boolean escaped = false;
    int brackets = 0;
    // Where a ] would be a member of the class that was opened last, and not its end.
    int firstMember = -1;
    for (int c : pattern.codePoints().toArray()) {
      if (escaped) {
        if (c == '"' && brackets == 0) {
          throw RegexParser.unsupported(
              "escaped double quotes", "For a part of a text, use REGEXP_SUBSTR.");
        }
        regex.append('\\').appendCodePoint(c);
        escaped = false;
      } else if (!escape.isEmpty() && c == escape.codePointAt(0)) {
        escaped = true;
      } else if (brackets > 0) {
        boolean first = regex.length() == firstMember;
        firstMember += first && c == '^' && regex.charAt(firstMember - 1) == '[' ? 1 : 0;
        brackets += c == '[' ? 1 : c == ']' && !first ? -1 : 0;
        regex.append(c == '\\' ? "\\" : "").appendCodePoint(c);
      } else {
        regex.append(
            switch (c) {
              case '%' -> ".*";
              case '_' -> ".";
              case '(' -> "(?:";
              case '\\', '.', '^', '$' -> "\\" + (char) c;
              default -> Character.toString(c);
            });
        brackets = c == '[' ? 1 : 0;
        firstMember = regex.length();
      }
    }
    return regex + ")$";
  }
}
