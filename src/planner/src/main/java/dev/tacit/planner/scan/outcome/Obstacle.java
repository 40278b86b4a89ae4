package dev.tacit.planner.scan.outcome;

import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.algebra.Expr;
import java.util.List;

/** Why a step has no plan as it stands. */
public sealed interface Obstacle {
  /**
   * No scan can do one source's part, but the client could, from that source's matching rows.
   *
   * @param refusal what to say if it cannot either
   * @param values a view must store one of these to help; none if that is not known
   */
  record Unfit(int source, TacitException refusal, List<Expr> values) implements Obstacle {
    public Unfit(int source, TacitException refusal) {
      this(source, refusal, List.of());
    }
  }

  /** No plan fits the table's depth. */
  record TooDeep(String table, int atLeast) implements Obstacle {}
}
