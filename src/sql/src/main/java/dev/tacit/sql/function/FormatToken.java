package dev.tacit.sql.function;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A keyword of a format, or a character that stands for itself.
 *
 * @param text the keyword as it is written, or the character
 * @param prefix FM, TM or nothing
 * @param suffix TH, th or nothing
 */
record FormatToken(Kind kind, String text, String prefix, String suffix) {
  private static final int MAX_LENGTH = 1 << 12;

  /** When a text is read, any separator stands for any other. */
  enum Kind {
    KEYWORD,
    SEPARATOR,
    LITERAL
  }

  /** The keyword in capitals, or nothing. */
  String keyword() {
    return kind == Kind.KEYWORD ? text.toUpperCase(Locale.ROOT) : "";
  }

  /** The keywords between spaces, in capitals and in small letters, with the longest first. */
  static String anyOf(String keywords) {
    return Stream.of(keywords.split(" ", -1))
        .flatMap(keyword -> Stream.of(keyword, keyword.toLowerCase(Locale.ROOT)))
        .sorted(Comparator.comparingInt(String::length).reversed())
        .map(Pattern::quote)
        .collect(Collectors.joining("|"));
  }

  /** {@code keyword} has three groups: a prefix, the keyword if one follows, and its suffix. */
  static List<FormatToken> split(String format, Pattern keyword) {
    if (format.length() > MAX_LENGTH) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "A format has over " + MAX_LENGTH + " characters. Join several with ||.");
    }
    List<FormatToken> tokens = new ArrayList<>();
    Matcher matcher = keyword.matcher(format);
    boolean quoted = false;
    int at = 0;
    while (at < format.length()) {
      if (!quoted && matcher.region(at, format.length()).lookingAt()) {
        at = matcher.end();
        if (matcher.group(2) != null) {
          tokens.add(
              new FormatToken(
                  Kind.KEYWORD,
                  matcher.group(2),
                  matcher.group(1).toUpperCase(Locale.ROOT),
                  matcher.group(3)));
          continue;
        }
      }
      if (format.startsWith("\"", at)) {
        quoted = !quoted;
        at++;
      } else if (at < format.length()) {
        boolean escape = format.startsWith(quoted ? "\\" : "\\\"", at) && at + 1 < format.length();
        int c = format.codePointAt(escape ? ++at : at);
        Kind kind = !quoted && separates(c) ? Kind.SEPARATOR : Kind.LITERAL;
        tokens.add(new FormatToken(kind, Character.toString(c), "", ""));
        at += Character.charCount(c);
      }
    }
    return tokens;
  }

  static boolean separates(int c) {
    return isSpace(c) || (c > ' ' && c < 0x7f && !Character.isLetterOrDigit(c));
  }

  static boolean isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  /** The ending of an ordinal number, in the case of {@code th}. */
  static String ordinal(String digits, String th) {
    int last = digits.charAt(digits.length() - 1) - '0';
    boolean teen = digits.length() > 1 && digits.charAt(digits.length() - 2) == '1';
    String ending = teen || last < 1 || last > 3 ? "th" : List.of("st", "nd", "rd").get(last - 1);
    return th.equals("TH") ? ending.toUpperCase(Locale.ROOT) : ending;
  }

  /** A format may be a secret, so {@code what} lists all that is refused, and not what it holds. */
  static TacitException unsupported(String what, String remedy) {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        "A format with "
            + what
            + " is not supported. "
            + remedy
            + " Text that stands for itself goes in double quotes.");
  }

  @Override
  public String toString() {
    return "FormatToken[redacted]";
  }
}
