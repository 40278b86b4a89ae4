package dev.tacit.protocol.plan;

import dev.tacit.protocol.circuit.Ring;
import java.util.List;

/**
 * How the service decides on each group's aggregates, so that the client gets a verdict and not the
 * aggregates behind it.
 *
 * <p>The client's thresholds cut the values of the compared aggregates into a grid, on whose cells
 * its verdict is constant. Any such function is a weighted sum, over the grid's corners, of "every
 * aggregate is at least that corner's". Each corner has a slot of each group. After the round's own
 * tabulations, the client supplies three tables over the corners, numbered below, and then one of
 * thresholds for each compared aggregate.
 *
 * <p>With no secret condition the service knows the aggregates, and needs to compare nothing. The
 * gate is then tabulated: the client supplies the verdict at every {@link #points point} as the
 * values of the round's one flag, and each measure comes back times its group's verdict.
 *
 * @param ranges those of the compared aggregates
 */
public record Gate(List<Range> ranges, boolean tabulated) {
  /** The most values that a compared aggregate may have; shown ones stay under this too. */
  public static final int SPAN = Ring.WORD_SPAN;

  public static final int MAX_COMPARED = 4;
  public static final int MAX_CORNERS = 4096;

  /** The table of ones. */
  public static final int ONES = 0;

  /** Weights that add up to a group's verdict, which is 0 if it is left out. */
  public static final int VERDICT = 1;

  /** Weights that add up to 1 unless it is left out. */
  public static final int PASS = 2;

  /** The first table of thresholds. */
  public static final int THRESHOLDS = 3;

  /**
   * What a client asks for. Aggregates are numbered as in the template.
   *
   * @param flags those of them that are counts and only told from zero
   * @param corners a power of two
   * @param shown those that the groups which pass return
   */
  public record Request(
      List<Integer> compared, List<Integer> flags, int corners, List<Integer> shown) {}

  /**
   * An aggregate times ten to the {@code scale} is one of {@code size} integers from {@code low}.
   */
  public record Range(int scale, int low, int size) {}

  /** The combinations of the ranges' values. The first range varies fastest. */
  public double points() {
    return ranges.stream().mapToDouble(Range::size).reduce(1, (a, b) -> a * b);
  }
}
