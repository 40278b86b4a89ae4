package dev.tacit.planner.scan.outcome;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.algebra.Expr;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first obstacle to one step, as a compiler keeps errors. A part that meets one notes it
 * here and gives a stand-in, such as zero, and {@link #outcome} then withholds the plan.
 */
public final class Obstacles {
  private final Allowance allowance;
  private @Nullable Obstacle first;
  private int blamed;

  public Obstacles(Allowance allowance) {
    this.allowance = allowance;
  }

  /** Notes a part that gives no answer for some data or constants, where a read would. */
  public void risk(int source) {
    if (!allowance.risks()) {
      add(
          new Obstacle.Unfit(
              source,
              new TacitException(ErrorCode.UNSUPPORTED, "The server might find no answer.")));
    }
  }

  /**
   * Notes so many sums or scalars before they are built, and says whether there is time for them.
   */
  public boolean afford(int source, double terms) {
    if (terms > allowance.terms()) {
      add(Obstacle.Unfit.slow(source));
    }
    return terms <= allowance.terms();
  }

  /** Does some work, whose obstacles fall on that source. */
  public <T> T blaming(int source, Supplier<T> work) {
    int outer = blamed;
    blamed = source;
    T result = work.get();
    blamed = outer;
    return result;
  }

  /** Notes what no scan can do. */
  public void add(TacitException refusal) {
    add(new Obstacle.Unfit(blamed, refusal));
  }

  /** The same, where it would help to have one of those values as a column. */
  public void add(TacitException refusal, Stream<Expr> values) {
    add(new Obstacle.Unfit(blamed, refusal, values.toList()));
  }

  public void add(Obstacle obstacle) {
    first = first == null ? obstacle : first;
  }

  /** Whether further work is wasted. */
  public boolean any() {
    return first != null;
  }

  public <T> Outcome<T> outcome(T plan) {
    return first == null ? Outcome.of(plan) : Outcome.blocked(first);
  }
}
