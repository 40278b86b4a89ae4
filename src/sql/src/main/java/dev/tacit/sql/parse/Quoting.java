package dev.tacit.sql.parse;

import com.google.common.base.Utf8;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what stands between the quotes of a text or a name, as PostgreSQL does. */
final class Quoting {
  private static final Pattern ESCAPE_CHARACTER = Pattern.compile("[!-~&&[^\\p{XDigit}+'\"]]");

  private static final Pattern BACKSLASH =
      Pattern.compile("''|\\\\(?:u(\\p{XDigit}{4})|U(\\p{XDigit}{8})|(.))", Pattern.DOTALL);

  private static final Pattern BYTE = Pattern.compile("\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2}))");

  private Quoting() {}

  static boolean hasUnicodeEscapes(String token) {
    return token.regionMatches(true, 0, "U&", 0, 2);
  }

  /** {@code escape} starts the escapes of a {@code U&} token. */
  static String value(String token, String escape) {
    int end = token.length() - 1;
    return switch (Character.toUpperCase(token.charAt(0))) {
      case '$' -> {
        int tag = token.indexOf('$', 1) + 1;
        yield token.substring(tag, token.length() - tag);
      }
      case 'E' -> checked(backslashed(token.substring(2, end)));
      case 'U' -> checked(unicode(value(token.substring(2), escape), escape));
      case 'N' -> value(token.substring(1), escape);
      case 'B', 'X' ->
          throw new TacitException(
              ErrorCode.UNSUPPORTED,
              "A bit string is not supported. Write a number, or bytes as '\\xFF'::bytea.");
      default -> {
        String quote = token.substring(end);
        yield token.substring(1, end).replace(quote + quote, quote);
      }
    };
  }

  private static String backslashed(String escaped) {
    StringBuilder text = new StringBuilder();
    Matcher character = BACKSLASH.matcher(escaped);
    Matcher octet = BYTE.matcher(escaped);
    for (int at = 0; at < escaped.length(); ) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
      for (; octet.region(at, escaped.length()).lookingAt(); at = octet.end()) {
        bytes.write(
            octet.group(1) == null
                ? Integer.parseInt(octet.group(2), 16)
                : Integer.parseInt(octet.group(1), 8));
      }
      if (bytes.size() > 0) {
        if (!Utf8.isWellFormed(bytes.toByteArray())) {
          throw invalid();
        }
        text.append(bytes.toString(StandardCharsets.UTF_8));
      } else if (character.region(at, escaped.length()).lookingAt()) {
        text.append(escape(character));
        at = character.end();
      } else {
        text.append(escaped.charAt(at++));
      }
    }
    return text.toString();
  }

  private static String escape(MatchResult escape) {
    String letter = escape.group(3);
    if (letter == null) {
      return escape.group().equals("''") ? "'" : character(escape.group().substring(2));
    } else if (letter.equalsIgnoreCase("u")) {
      throw invalid();
    }
    int control = "bfnrt".indexOf(letter);
    return control < 0 ? letter : "\b\f\n\r\t".substring(control, control + 1);
  }

  private static String unicode(String escaped, String escape) {
    if (!ESCAPE_CHARACTER.matcher(escape).matches()) {
      throw new TacitException(
          ErrorCode.SYNTAX_ERROR,
          "UESCAPE takes one ASCII character, which is no hexadecimal digit, space, quote or +."
              + " Choose one such as '!'.");
    }
    String mark = Pattern.quote(escape);
    return Pattern.compile(mark + "(?:" + mark + "|(\\p{XDigit}{4}|\\+\\p{XDigit}{6}|))")
        .matcher(escaped)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(
                    code.group(1) == null ? escape : character(code.group(1))));
  }

  private static String character(String hexadecimal) {
    long point = hexadecimal.isEmpty() ? 0 : Long.parseLong(hexadecimal, 16);
    if (point > Character.MAX_CODE_POINT) {
      throw invalid();
    }
    return Character.toString((int) point);
  }

  private static String checked(String text) {
    if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw invalid();
    }
    return text;
  }

  private static TacitException invalid() {
    return new TacitException(
        ErrorCode.SYNTAX_ERROR,
        "A Unicode escape is not valid. Give a character from 1 to 10FFFF, with surrogates in pairs"
            + " and bytes in UTF-8, and double the escape character to mean itself.");
  }
}
