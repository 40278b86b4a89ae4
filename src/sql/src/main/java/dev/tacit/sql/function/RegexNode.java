package dev.tacit.sql.function;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A part of a regular expression. */
sealed interface RegexNode {
  /** The most repetitions of {@code *} and {@code +}. */
  int UNBOUNDED = Integer.MAX_VALUE;

  /** A class without a member. */
  String NOTHING = "[^\\x{0}-\\x{10ffff}]";

  /** In RE2's syntax, for a piece of text that may or may not start and end the whole. */
  String write(boolean atStart, boolean atEnd);

  default List<RegexNode> parts() {
    return List.of();
  }

  default Stream<RegexNode> walk() {
    return Stream.concat(Stream.of(this), parts().stream().flatMap(RegexNode::walk));
  }

  default boolean captures() {
    return walk().anyMatch(Group.class::isInstance);
  }

  /** About how many states its automaton has. */
  default double size() {
    return 1 + parts().stream().mapToDouble(RegexNode::size).sum();
  }

  /** One character of a set. */
  record Characters(RangeSet<Integer> members) implements RegexNode {
    @Override
    public String write(boolean atStart, boolean atEnd) {
      StringBuilder set = new StringBuilder("[");
      for (Range<Integer> range : members.asRanges()) {
        set.append("\\x{").append(Integer.toHexString(range.lowerEndpoint())).append("}-\\x{");
        set.append(Integer.toHexString(range.upperEndpoint() - 1)).append('}');
      }
      return members.isEmpty() ? NOTHING : set + "]";
    }

    @Override
    public double size() {
      return 1 + members.asRanges().size() / 100.0;
    }
  }

  /** The start or the end of the text. */
  enum Anchor implements RegexNode {
    START,
    END;

    @Override
    public String write(boolean atStart, boolean atEnd) {
      return this == START ? (atStart ? "\\A" : NOTHING) : (atEnd ? "\\z" : NOTHING);
    }
  }

  /** Parts one after the other. */
  record Sequence(@Override List<RegexNode> parts) implements RegexNode {
    @Override
    public String write(boolean atStart, boolean atEnd) {
      return joined(parts, "", atStart, atEnd);
    }
  }

  /** Branches between bars. */
  record Choice(@Override List<RegexNode> parts) implements RegexNode {
    @Override
    public String write(boolean atStart, boolean atEnd) {
      return joined(parts, "|", atStart, atEnd);
    }
  }

  /** Parentheses that capture. */
  record Group(int number, RegexNode body) implements RegexNode {
    @Override
    public String write(boolean atStart, boolean atEnd) {
      return body.write(atStart, atEnd);
    }

    @Override
    public List<RegexNode> parts() {
      return List.of(body);
    }
  }

  /** A part with a quantifier; a lazy one prefers the fewest repetitions. */
  record Repeat(RegexNode body, int least, int most, boolean lazy) implements RegexNode {
    @Override
    public String write(boolean atStart, boolean atEnd) {
      return "(?:%s){%d,%s}%s"
          .formatted(
              body.write(atStart, atEnd), least, most == UNBOUNDED ? "" : most, lazy ? "?" : "");
    }

    @Override
    public List<RegexNode> parts() {
      return List.of(body);
    }

    @Override
    public double size() {
      return 1 + body.size() * Math.max(1, most == UNBOUNDED ? least : most);
    }
  }

  private static String joined(List<RegexNode> parts, String bar, boolean atStart, boolean atEnd) {
    return parts.stream()
        .map(part -> part.write(atStart, atEnd))
        .collect(Collectors.joining(bar, "(?:", ")"));
  }
}
