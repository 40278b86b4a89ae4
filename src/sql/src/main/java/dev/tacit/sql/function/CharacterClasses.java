package dev.tacit.sql.function;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/** The named classes of a regular expression, as a database in a Unicode locale has them. */
final class CharacterClasses {
  static final Range<Integer> ALL = Range.closedOpen(0, Character.MAX_CODE_POINT + 1);

  private static final Map<String, IntPredicate> TESTS =
      Map.ofEntries(
          Map.entry("alnum", CharacterClasses::isAlphanumeric),
          Map.entry("alpha", c -> isAlphanumeric(c) && !isDigit(c)),
          Map.entry("word", c -> isAlphanumeric(c) || c == '_'),
          Map.entry("digit", CharacterClasses::isDigit),
          Map.entry("xdigit", HexFormat::isHexDigit),
          Map.entry("ascii", c -> c < 0x80),
          Map.entry("blank", c -> c == ' ' || c == '\t'),
          Map.entry("space", CharacterClasses::isSpace),
          Map.entry("cntrl", Character::isISOControl),
          Map.entry("upper", c -> Character.isUpperCase(c) || Character.toLowerCase(c) != c),
          Map.entry("lower", c -> Character.isLowerCase(c) || Character.toUpperCase(c) != c),
          Map.entry("print", CharacterClasses::isPrintable),
          Map.entry("graph", c -> isPrintable(c) && !isSpace(c)),
          Map.entry("punct", c -> isPrintable(c) && !isSpace(c) && !isAlphanumeric(c)));

  private static final Map<String, RangeSet<Integer>> MEMBERS = new ConcurrentHashMap<>();

  private CharacterClasses() {}

  static Optional<RangeSet<Integer>> named(String name) {
    return Optional.ofNullable(TESTS.get(name))
        .map(test -> MEMBERS.computeIfAbsent(name, key -> members(test)));
  }

  static boolean isAlphanumeric(int c) {
    return Character.isAlphabetic(c) || Character.isDigit(c);
  }

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isSpace(int c) {
    return Character.isWhitespace(c) && (c <= '\r' || c >= ' ');
  }

  private static boolean isPrintable(int c) {
    return switch (Character.getType(c)) {
      case Character.UNASSIGNED,
          Character.CONTROL,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          false;
      default -> true;
    };
  }

  private static RangeSet<Integer> members(IntPredicate test) {
    ImmutableRangeSet.Builder<Integer> members = ImmutableRangeSet.builder();
    int start = 0;
    for (int c = 0; c <= ALL.upperEndpoint(); c++) {
      if (c == ALL.upperEndpoint() || !test.test(c)) {
        if (start < c) {
          members.add(Range.closedOpen(start, c));
        }
        start = c + 1;
      }
    }
    return members.build();
  }
}
