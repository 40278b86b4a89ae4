package dev.tacit.sql.parse;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.Position;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code U&'...'} and {@code U&"..."} as PostgreSQL does. Calcite knows only some forms. */
public final class UnicodeEscapes {
  private static final Pattern TOKEN =
      Pattern.compile(
          Spelling.WORD_START
              + "[uU]&(?<quoted>(?:'[^']*+')++|(?:\"[^\"]*+\")++)"
              + ("(?:" + Spelling.GAP + "(?i:uescape)" + Spelling.GAP)
              + "(?<escape>(?:'[^']*+')++))?|"
              + Spelling.OPAQUE);

  private static final Pattern ESCAPE_CHARACTER = Pattern.compile("'[!-~&&[^\\p{XDigit}+'\"]]'");
  private static final Pattern CODE = Pattern.compile("\\p{XDigit}{4}|\\+\\p{XDigit}{6}");

  private UnicodeEscapes() {}

  /** The statement with each such text or name in plain quotes, padded to keep later columns. */
  static String decode(String sql) {
    return decode(sql, 0, sql.length());
  }

  /** The same for a part of a statement. */
  public static String decode(String sql, int start, int end) {
    return TOKEN
        .matcher(sql.substring(start, end))
        .replaceAll(
            token -> {
              String quoted = token.group(1);
              if (quoted == null) {
                return "$0";
              }
              String quote = quoted.substring(0, 1);
              String text =
                  text(
                      quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote),
                      Objects.requireNonNullElse(token.group(2), "'\\'"),
                      sql,
                      start + token.start());
              String plain = quote + text.replace(quote, quote + quote) + quote + " ";
              return Matcher.quoteReplacement(
                  " ".repeat(Math.max(1, token.group().length() - plain.length())) + plain);
            });
  }

  private static String text(String escaped, String quotedEscape, String sql, int offset) {
    if (!ESCAPE_CHARACTER.matcher(quotedEscape).matches()) {
      throw Position.of(sql, offset)
          .error(
              ErrorCode.SYNTAX_ERROR,
              "UESCAPE takes one ASCII character, which is no hexadecimal digit, space, quote or +."
                  + " Choose one such as '!'.");
    }
    char escape = quotedEscape.charAt(1);
    Matcher code = CODE.matcher(escaped);
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < escaped.length(); ) {
      char next = escaped.charAt(at++);
      if (next != escape) {
        text.append(next);
      } else if (at < escaped.length() && escaped.charAt(at) == escape) {
        text.append(escaped.charAt(at++));
      } else {
        int point =
            code.region(at, escaped.length()).lookingAt() ? Integer.parseInt(code.group(), 16) : 0;
        if (point == 0 || !Character.isValidCodePoint(point)) {
          throw invalid(sql, offset);
        }
        text.appendCodePoint(point);
        at = code.end();
      }
    }
    if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw invalid(sql, offset);
    }
    return text.toString();
  }

  private static TacitException invalid(String sql, int offset) {
    return Position.of(sql, offset)
        .error(
            ErrorCode.SYNTAX_ERROR,
            "A Unicode escape is not valid. Write \\XXXX or \\+XXXXXX, from 1 to 10FFFF and with"
                + " surrogates in pairs, and double the escape character to mean itself.");
  }
}
