package dev.tacit.sql.function;

import com.google.common.base.Splitter;
import dev.tacit.protocol.limit.SqlLimit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** PostgreSQL's text functions, which count code points. */
public final class Text {
  private Text() {}

  static String map(String text, IntUnaryOperator change) {
    int[] changed = text.codePoints().map(change).toArray();
    return new String(changed, 0, changed.length);
  }

  public static String concat(String a, String b) {
    SqlLimit.COMPUTED_TEXT.require((long) a.length() + b.length());
    return a + b;
  }

  static String replace(String text, String sought, String replacement) {
    if (sought.isEmpty()) {
      return text;
    }
    long added = replacement.length() - (long) sought.length();
    if (added > 0) {
      long matches = ((long) text.length() - text.replace(sought, "").length()) / sought.length();
      SqlLimit.COMPUTED_TEXT.require(text.length() + matches * added);
    }
    return text.replace(sought, replacement);
  }

  static String trimStart(String text, String characters) {
    int start = 0;
    while (start < text.length() && characters.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  static String trimEnd(String text, String characters) {
    int end = text.length();
    while (end > 0 && characters.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  /** A negative count keeps all but that many. */
  static String left(String text, int count) {
    return text.substring(0, text.offsetByCodePoints(0, kept(text, count)));
  }

  static String right(String text, int count) {
    return text.substring(text.offsetByCodePoints(text.length(), -kept(text, count)));
  }

  private static int kept(String text, int count) {
    int length = text.codePointCount(0, text.length());
    return count < 0 ? Math.max(0, length + count) : Math.min(length, count);
  }

  /** A negative number counts from the end. */
  static String part(String text, String separator, int number) {
    List<String> parts =
        separator.isEmpty() ? List.of(text) : Splitter.on(separator).splitToList(text);
    int index = number < 0 ? parts.size() + number : number - 1;
    return index >= 0 && index < parts.size() ? parts.get(index) : "";
  }

  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  /** The characters at the positions from {@code start} up to but without {@code end}. */
  static String between(String text, long start, long end) {
    int[] kept =
        text.codePoints().limit(Math.max(0, end - 1)).skip(Math.max(0, start - 1)).toArray();
    return new String(kept, 0, kept.length);
  }

  static String repeat(String text, int count) {
    SqlLimit.COMPUTED_TEXT.require((long) text.length() * count);
    return text.repeat(Math.max(0, count));
  }

  /** What brings a text to that length. */
  static String padding(String text, int length, String fill) {
    SqlLimit.COMPUTED_TEXT.require(length);
    int missing = length - length(text);
    return missing <= 0 || fill.isEmpty()
        ? ""
        : left(fill.repeat(missing / length(fill) + 1), missing);
  }

  /** A character of {@code from} that {@code to} has no counterpart for is dropped. */
  static String translate(String text, String from, String to) {
    int[] sought = from.codePoints().toArray();
    int[] given = to.codePoints().toArray();
    Map<Integer, Integer> changes = new HashMap<>();
    for (int i = 0; i < sought.length; i++) {
      changes.putIfAbsent(sought[i], i < given.length ? given[i] : -1);
    }
    int[] kept =
        text.codePoints().map(c -> changes.getOrDefault(c, c)).filter(c -> c >= 0).toArray();
    return new String(kept, 0, kept.length);
  }

  static String capitalize(String text) {
    StringBuilder result = new StringBuilder();
    boolean inWord = false;
    for (int c : text.codePoints().toArray()) {
      result.appendCodePoint(inWord ? Character.toLowerCase(c) : Character.toUpperCase(c));
      inWord = CharacterClasses.isAlphanumeric(c);
    }
    return result.toString();
  }

  /** From 1, or 0 if it is not there. */
  static int position(String text, String sought) {
    int index = text.indexOf(sought);
    return index < 0 ? 0 : text.codePointCount(0, index) + 1;
  }
}
