package dev.tacit.planner.scan.outcome;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.algebra.Expr;
import java.util.List;

/** Why a step has no plan as it stands. */
public sealed interface Obstacle {
  /**
   * The server cannot do one source's part, but the client could, from that source's rows.
   *
   * @param refusal what to say if it cannot either
   * @param values a view must store one of these to help; none if that is not known
   */
  record Unfit(int source, TacitException refusal, List<Expr> values) implements Obstacle {
    public Unfit(int source, TacitException refusal) {
      this(source, refusal, List.of());
    }

    /** The server could do it, but past the time that it gets before a read. */
    public static Unfit slow(int source) {
      return new Unfit(
          source, new TacitException(ErrorCode.LIMIT_EXCEEDED, "The server would be slow."));
    }
  }

  /** No plan fits the table's depth. */
  record TooDeep(String table, int atLeast) implements Obstacle {}
}
