package dev.tacit.sql.algebra;

import java.util.List;
import java.util.stream.Stream;

/** The rows around the current one that a window function reads. */
public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
  public static final Frame DEFAULT =
      new Frame(Unit.RANGE, Bound.UNBOUNDED_PRECEDING, Bound.CURRENT_ROW, Exclusion.NO_OTHERS);

  /** What an offset counts. */
  public enum Unit {
    ROWS,
    /** A distance between values of the sort key. */
    RANGE,
    /** Runs of rows that tie. */
    GROUPS
  }

  /** An end of a frame, in the order of the rows. */
  public enum Bound {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING;

    public boolean hasOffset() {
      return this == PRECEDING || this == FOLLOWING;
    }
  }

  /** The rows that are left out. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  public boolean valid() {
    return start.compareTo(end) <= 0
        && start != Bound.UNBOUNDED_FOLLOWING
        && end != Bound.UNBOUNDED_PRECEDING;
  }

  /** Those of its ends that have an offset. */
  public List<Bound> offsetBounds() {
    return Stream.of(start, end).filter(Bound::hasOffset).toList();
  }
}
