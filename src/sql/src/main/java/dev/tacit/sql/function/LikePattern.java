package dev.tacit.sql.function;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A LIKE pattern, matched by code point without the backtracking of a regular expression. */
public final class LikePattern {
  /** The escape character when a query names none. */
  public static final String DEFAULT_ESCAPE = "\\";

  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private final int[] symbols;
  private final boolean ignoreCase;

  /** An empty {@code escape} turns escaping off. */
  public LikePattern(String pattern, String escape, boolean ignoreCase) {
    this.ignoreCase = ignoreCase;
    IntStream.Builder parsed = IntStream.builder();
    boolean escaped = false;
    for (int c : pattern.codePoints().toArray()) {
      if (!escaped && !escape.isEmpty() && c == escape.codePointAt(0)) {
        escaped = true;
      } else {
        parsed.add(!escaped && c == '%' ? ANY_RUN : !escaped && c == '_' ? ANY_ONE : fold(c));
        escaped = false;
      }
    }
    if (escaped || escape.codePointCount(0, escape.length()) > 1) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "The escape of a LIKE pattern must be one character, and not the pattern's last. Double"
              + " it to match it.");
    }
    this.symbols = parsed.build().toArray();
  }

  /** The same pattern, written with the default escape. */
  public static String withDefaultEscape(String pattern, String escape) {
    return Arrays.stream(new LikePattern(pattern, escape, false).symbols)
        .mapToObj(
            c -> c == ANY_RUN ? "%" : c == ANY_ONE ? "_" : DEFAULT_ESCAPE + Character.toString(c))
        .collect(Collectors.joining());
  }

  public boolean matches(String text) {
    int at = 0;
    int next = 0;
    // Where to resume if what follows the last % does not match here.
    int afterRun = -1;
    int runEnd = 0;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (next < symbols.length && symbols[next] == ANY_RUN) {
        afterRun = ++next;
        runEnd = at;
      } else if (next < symbols.length && (symbols[next] == ANY_ONE || symbols[next] == fold(c))) {
        next++;
        at += Character.charCount(c);
      } else if (afterRun >= 0) {
        next = afterRun;
        runEnd = text.offsetByCodePoints(runEnd, 1);
        at = runEnd;
      } else {
        return false;
      }
    }
    while (next < symbols.length && symbols[next] == ANY_RUN) {
      next++;
    }
    return next == symbols.length;
  }

  private int fold(int c) {
    return ignoreCase ? Character.toLowerCase(c) : c;
  }
}
