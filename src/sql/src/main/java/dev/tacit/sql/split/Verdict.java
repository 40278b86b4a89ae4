package dev.tacit.sql.split;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.sql.algebra.Expr;
import java.util.List;

/**
 * All that the finish wants of some aggregates: whether a group passes HAVING, and its labels. A
 * {@link Gate} can work that out. The expressions read a step's parts as fields.
 *
 * @param shown the parts that the finish needs as they are
 */
public record Verdict(
    List<Compared> compared, List<Expr> conditions, List<Expr> labels, List<Integer> shown) {
  /**
   * A part that is only told apart by some thresholds.
   *
   * @param presence whether it is a count, and zero differs from the rest
   */
  public record Compared(int part, boolean presence, List<Expr.Match> tests) {
    /** The most stretches into which they cut its values. */
    public int stretches() {
      return (presence ? 2 : 1)
          + tests.stream().mapToInt(test -> test.comparison().list() ? 2 * test.length() : 1).sum();
    }
  }

  double corners() {
    return compared.stream().mapToDouble(Compared::stretches).reduce(1, (a, b) -> a * b);
  }

  public Gate.Request request() {
    return new Gate.Request(
        compared.stream().map(Compared::part).toList(),
        compared.stream().filter(part -> part.tests.isEmpty()).map(Compared::part).toList(),
        Powers.atLeast((int) corners()),
        shown);
  }
}
