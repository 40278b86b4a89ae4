package dev.tacit.sql.function;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads PostgreSQL's regular expressions. RE2 gives some of the same marks another meaning, such as
 * {@code \b}, so it never sees a pattern as it was written. No message repeats a pattern.
 */
final class RegexParser {
  private static final int MAX_COUNT = 255;
  private static final int MAX_DEPTH = 32;

  /** RE2/J follows a chain of states by recursion. */
  private static final int MAX_SIZE = 2000;

  private static final Pattern OPTIONS = Pattern.compile("\\(\\?([a-z]+)\\)");
  private static final Pattern BOUND = Pattern.compile("\\{(\\d{1,3})(,(\\d{0,3}))?}");
  private static final Pattern NAMED_CLASS = Pattern.compile("\\[:([a-z]+):]");
  private static final Pattern CODE =
      Pattern.compile("u(\\p{XDigit}{4})|U(00\\p{XDigit}{6})|x(\\p{XDigit}{1,6})(?!\\p{XDigit})");
  private static final Map<Integer, String> SHORTHANDS =
      Map.of((int) 'd', "digit", (int) 's', "space", (int) 'w', "word");
  private static final String ESCAPES = "abBefnrtv";
  private static final String ESCAPED = "\007\b\\\033\f\n\r\t\013";

  private final String pattern;
  private boolean ignoreCase;
  private int at;
  private int groups;

  private RegexParser(String pattern, boolean ignoreCase) {
    this.pattern = pattern;
    this.ignoreCase = ignoreCase;
  }

  static RegexNode parse(String pattern, boolean ignoreCase) {
    checkSize(pattern.length() / 10.0);
    RegexParser parser = new RegexParser(pattern, ignoreCase);
    parser
        .take(OPTIONS)
        .ifPresent(options -> parser.ignoreCase = ignoresCase(options.group(1), ignoreCase));
    RegexNode whole = parser.choice(0);
    if (parser.more()) {
      throw malformed("a ) has no (");
    }
    checkSize(whole.size());
    return whole;
  }

  /** The last of i and c decides. */
  static boolean ignoresCase(String flags, boolean otherwise) {
    if (!flags.matches("[icst]*+")) {
      throw unsupported(
          "a flag other than i, c and, in REGEXP_REPLACE, g", "For one line, write [^\\n].");
    }
    return (flags.contains("i") || flags.contains("c"))
        ? flags.lastIndexOf('i') > flags.lastIndexOf('c')
        : otherwise;
  }

  private static void checkSize(double size) {
    if (size > MAX_SIZE) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "A regular expression has over "
              + MAX_SIZE
              + " parts once its counts are expanded, or is nested over "
              + MAX_DEPTH
              + " deep. Split it into several.");
    }
  }

  private RegexNode choice(int depth) {
    checkSize(depth > MAX_DEPTH ? Double.MAX_VALUE : 0);
    List<RegexNode> branches = new ArrayList<>();
    do {
      List<RegexNode> parts = new ArrayList<>();
      while (more() && !sees("|") && !sees(")")) {
        parts.add(piece(depth));
      }
      branches.add(new RegexNode.Sequence(parts));
    } while (take("|"));
    return branches.size() == 1 ? branches.get(0) : new RegexNode.Choice(branches);
  }

  private RegexNode piece(int depth) {
    if (seesQuantifier()) {
      throw malformed("a quantifier follows nothing that can be repeated");
    } else if (take("^") || take("\\A")) {
      return RegexNode.Anchor.START;
    } else if (take("$") || take("\\Z")) {
      return RegexNode.Anchor.END;
    }
    RegexNode atom = atom(depth);
    if (!seesQuantifier()) {
      return atom;
    }
    int least;
    int most;
    if (sees("{")) {
      Matcher bound = take(BOUND).orElseThrow(() -> malformed("a count is not {m} or {m,n}"));
      least = Integer.parseInt(bound.group(1));
      most =
          bound.group(2) == null
              ? least
              : bound.group(3).isEmpty() ? RegexNode.UNBOUNDED : Integer.parseInt(bound.group(3));
    } else {
      int mark = next();
      least = mark == '+' ? 1 : 0;
      most = mark == '?' ? 1 : RegexNode.UNBOUNDED;
    }
    if (least > most || (most == RegexNode.UNBOUNDED ? least : most) > MAX_COUNT) {
      throw malformed("its counts must rise, up to " + MAX_COUNT);
    }
    return new RegexNode.Repeat(atom, least, most, take("?"));
  }

  private boolean seesQuantifier() {
    return sees("*")
        || sees("+")
        || sees("?")
        || (sees("{")
            && at + 1 < pattern.length()
            && CharacterClasses.isDigit(pattern.charAt(at + 1)));
  }

  private RegexNode atom(int depth) {
    if (take("(")) {
      int number = take("?:") ? 0 : ++groups;
      if (number > 0 && sees("?")) {
        throw unsupported(
            "lookahead, lookbehind or another (? form",
            "Test two patterns with AND or NOT, or capture the part that you want.");
      }
      RegexNode body = choice(depth + 1);
      if (!take(")")) {
        throw malformed("a ( has no )");
      }
      return number == 0 ? body : new RegexNode.Group(number, body);
    }
    return new RegexNode.Characters(
        take(".")
            ? ImmutableRangeSet.of(CharacterClasses.ALL)
            : take("[") ? bracket() : shorthand().orElseGet(this::single));
  }

  private RangeSet<Integer> single() {
    int c = character();
    RangeSet<Integer> members = TreeRangeSet.create();
    addCases(members, c);
    return members;
  }

  private RangeSet<Integer> bracket() {
    boolean negated = take("^");
    RangeSet<Integer> members = TreeRangeSet.create();
    for (boolean first = true; first || !take("]"); first = false) {
      if (!first && seesRange()) {
        throw malformed("a range has no start");
      }
      Optional<RangeSet<Integer>> named = namedClass();
      if (named.isPresent()) {
        members.addAll(named.get());
        continue;
      }
      int low = character();
      if (seesRange() && take("-")) {
        int high = namedClass().isPresent() ? -1 : character();
        if (high < low) {
          throw malformed("a range does not rise");
        }
        members.add(Range.closedOpen(low, high + 1));
        for (int c = low; ignoreCase && c <= high; c++) {
          if (Character.toLowerCase(c) != Character.toUpperCase(c)) {
            Deadline.check();
            addCases(members, c);
          }
        }
      } else {
        addCases(members, low);
      }
    }
    return negated ? complement(members) : members;
  }

  private boolean seesRange() {
    return sees("-") && !sees("-]");
  }

  private void addCases(RangeSet<Integer> members, int c) {
    for (int one :
        ignoreCase ? List.of(Character.toLowerCase(c), Character.toUpperCase(c)) : List.of(c)) {
      members.add(Range.closedOpen(one, one + 1));
    }
  }

  private Optional<RangeSet<Integer>> namedClass() {
    if (!sees("[:") && !sees("[.") && !sees("[=")) {
      return shorthand();
    }
    return Optional.of(
        take(NAMED_CLASS)
            .map(name -> name.group(1))
            .map(name -> ignoreCase && name.matches("upper|lower") ? "alpha" : name)
            .flatMap(CharacterClasses::named)
            .orElseThrow(
                () ->
                    unsupported(
                        "an unknown class in brackets",
                        "List the characters, or use a class such as [[:alpha:]].")));
  }

  private Optional<RangeSet<Integer>> shorthand() {
    int letter = sees("\\") && at + 1 < pattern.length() ? pattern.charAt(at + 1) : 0;
    String name = SHORTHANDS.get(Character.toLowerCase(letter));
    if (name == null) {
      return Optional.empty();
    }
    at += 2;
    return CharacterClasses.named(name)
        .map(members -> Character.isUpperCase(letter) ? complement(members) : members);
  }

  private static RangeSet<Integer> complement(RangeSet<Integer> members) {
    return ImmutableRangeSet.copyOf(members.complement().subRangeSet(CharacterClasses.ALL));
  }

  private int character() {
    if (!take("\\")) {
      return next();
    }
    Optional<Integer> code =
        take(CODE)
            .map(hex -> Integer.parseInt(hex.group().substring(1), 16))
            .filter(Character::isValidCodePoint);
    if (code.isPresent()) {
      return code.get();
    }
    int c = next();
    if (ESCAPES.indexOf(c) >= 0) {
      return ESCAPED.charAt(ESCAPES.indexOf(c));
    } else if (CharacterClasses.isDigit(c)) {
      throw unsupported(
          "a back-reference", "Take the parts out with REGEXP_SUBSTR, and compare them.");
    } else if ("yYmM".indexOf(c) >= 0) {
      throw unsupported("a word boundary", "Write (^|\\W) before a word, and (\\W|$) after it.");
    } else if (CharacterClasses.isAlphanumeric(c)) {
      throw malformed("a backslash stands before a letter that takes none");
    }
    return c;
  }

  private boolean more() {
    return at < pattern.length();
  }

  private int next() {
    if (!more()) {
      throw malformed("it ends in brackets, or after a backslash");
    }
    int c = pattern.codePointAt(at);
    at += Character.charCount(c);
    return c;
  }

  private boolean sees(String mark) {
    return pattern.startsWith(mark, at);
  }

  private boolean take(String mark) {
    boolean seen = sees(mark);
    at += seen ? mark.length() : 0;
    return seen;
  }

  private Optional<Matcher> take(Pattern form) {
    Matcher matcher = form.matcher(pattern).region(at, pattern.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    at = matcher.end();
    return Optional.of(matcher);
  }

  static TacitException malformed(String why) {
    return new TacitException(
        ErrorCode.INVALID_PARAMETER,
        "A regular expression is malformed: "
            + why
            + ". Put a backslash before a mark that stands for itself.");
  }

  static TacitException unsupported(String what, String remedy) {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        "A regular expression with " + what + " is not supported. " + remedy);
  }
}
