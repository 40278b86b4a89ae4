package dev.tacit.sql.function;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression with PostgreSQL's meaning, which RE2/J matches in linear time. A match is
 * the leftmost, and of those the longest.
 */
final class Regex {
  private static final Compiled<Regex> EXACT = new Compiled<>(text -> new Regex(text, false));
  private static final Compiled<Regex> ANY_CASE = new Compiled<>(text -> new Regex(text, true));

  /** The characters that the search for one group may read. */
  private static final long MAX_GROUP_WORK = 1 << 24;

  private final RegexNode whole;
  private final boolean lazy;
  private final Pattern pattern;
  private final Map<List<Object>, Pattern> pieces = new ConcurrentHashMap<>();
  final int groups;

  private Regex(String text, boolean ignoreCase) {
    whole = RegexParser.parse(text, ignoreCase);
    lazy = whole.walk().anyMatch(part -> part instanceof RegexNode.Repeat repeat && repeat.lazy());
    groups = (int) whole.walk().filter(RegexNode.Group.class::isInstance).count();
    pattern = compile(whole.write(true, true), lazy ? 0 : Pattern.LONGEST_MATCH);
  }

  static Regex of(String pattern, String flags) {
    return (RegexParser.ignoresCase(flags, false) ? ANY_CASE : EXACT).of(pattern);
  }

  private static Pattern compile(String written, int flags) {
    try {
      return Pattern.compile(written, flags);
    } catch (PatternSyntaxException e) {
      // Its message holds the pattern.
      throw RegexParser.unsupported("so many nested counts", "Use smaller ones, or * and +.");
    }
  }

  boolean isIn(String text) {
    return pattern.matcher(text).find();
  }

  /**
   * This, if RE2 finds the same extent for a match as PostgreSQL. They weigh a lazy quantifier
   * against another choice differently.
   */
  Regex locating() {
    if (lazy
        && !whole
            .walk()
            .filter(
                part ->
                    part instanceof RegexNode.Choice
                        || (part instanceof RegexNode.Repeat repeat
                            && (repeat.lazy() || repeat.least() < repeat.most())))
            .map(part -> part instanceof RegexNode.Repeat repeat && repeat.most() > repeat.least())
            .toList()
            .equals(List.of(true))) {
      throw RegexParser.unsupported(
          "a lazy quantifier beside another quantifier or a |",
          "Exclude the character that ends the run: for .*?, and a comma, write [^,]*.");
    }
    return this;
  }

  /** The matches that do not overlap, from that character on, counted from 1. */
  Stream<Match> matches(String text, int start) {
    Matcher matcher = locating().pattern.matcher(text);
    return Stream.iterate(
        start - 1 > Text.length(text)
            ? null
            : find(matcher, text, text.offsetByCodePoints(0, start - 1)),
        Objects::nonNull,
        last ->
            last.start < last.end
                ? find(matcher, text, last.end)
                : last.end < text.length()
                    ? find(matcher, text, text.offsetByCodePoints(last.end, 1))
                    : null);
  }

  private @Nullable Match find(Matcher matcher, String text, int from) {
    Deadline.check();
    return matcher.find(from) ? new Match(text, matcher.start(), matcher.end()) : null;
  }

  /** Where the expression matches a text. */
  final class Match {
    private final String text;
    final int start;
    final int end;
    private long work;

    private Match(String text, int start, int end) {
      this.text = text;
      this.start = start;
      this.end = end;
    }

    /** Null if the group took no part. Group 0 is the whole match. */
    @Nullable String group(int number) {
      return number == 0 ? text.substring(start, end) : group(number, whole, start, end);
    }

    /**
     * RE2 would share a match among the groups as Perl does. By POSIX, each part in turn takes the
     * most that it can, so the parts are matched one by one.
     */
    private @Nullable String group(int number, RegexNode node, int from, int to) {
      if (node.walk()
          .noneMatch(part -> part instanceof RegexNode.Group g && g.number() == number)) {
        return null;
      } else if (node instanceof RegexNode.Group group) {
        return group.number() == number
            ? text.substring(from, to)
            : group(number, group.body(), from, to);
      } else if (node instanceof RegexNode.Repeat repeat) {
        if (repeat.most() > 1) {
          throw RegexParser.unsupported(
              "a repeated group whose text is used",
              "Put the repetition inside the group, as in ((?:ab)+).");
        }
        return repeat.most() == 1 && covers(List.of(repeat.body()), from, to)
            ? group(number, repeat.body(), from, to)
            : null;
      } else if (node instanceof RegexNode.Choice) {
        RegexNode taken =
            node.parts().stream()
                .filter(branch -> covers(List.of(branch), from, to))
                .findFirst()
                .orElseThrow();
        return group(number, taken, from, to);
      }
      List<RegexNode> parts = node.parts();
      // Neighbours without a group count as one part.
      int count = Math.max(1, (int) parts.stream().takeWhile(part -> !part.captures()).count());
      List<RegexNode> head = parts.subList(0, count);
      List<RegexNode> tail = parts.subList(count, parts.size());
      int cut = tail.isEmpty() ? to : longest(head, from, to);
      while (!tail.isEmpty() && !covers(tail, cut, to)) {
        cut = longest(head, from, text.offsetByCodePoints(cut, -1));
      }
      String inHead = group(number, head.get(0), from, cut);
      return inHead != null ? inHead : group(number, new RegexNode.Sequence(tail), cut, to);
    }

    private boolean covers(List<RegexNode> parts, int from, int to) {
      return longest(parts, from, to) == to;
    }

    /** Where the longest match of the parts that starts at {@code from} ends, or -1. */
    private int longest(List<RegexNode> parts, int from, int to) {
      work += to - from + 1L;
      if (work > MAX_GROUP_WORK) {
        throw new TacitException(
            ErrorCode.LIMIT_EXCEEDED,
            "A regular expression's groups can divide a long text in too many ways. For .* before"
                + " a mark, write a class that excludes the mark, such as [^,]*.");
      }
      boolean atStart = from == 0;
      boolean atEnd = to == text.length();
      Matcher matcher =
          pieces
              .computeIfAbsent(
                  List.of(parts, atStart, atEnd),
                  key ->
                      compile(
                          new RegexNode.Sequence(parts).write(atStart, atEnd),
                          Pattern.LONGEST_MATCH))
              .matcher(text.substring(from, to));
      return matcher.lookingAt() ? from + matcher.end() : -1;
    }
  }
}
