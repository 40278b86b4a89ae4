package dev.tacit.sdk.finish;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.call.Activity;
import java.util.Collection;

/** Bounds the time and the memory of a finish. */
public final class Budget {
  /** One pass over a step's rows, with a few joins and subqueries for each, is never too long. */
  private static final int VISITS_PER_ROW_OF_A_STEP = 32;

  private final Activity activity;
  private long visits;
  private long allowed = Limits.CLIENT_ROWS;

  Budget(Activity activity) {
    this.activity = activity;
  }

  void allowForRowOfAStep() {
    allowed += VISITS_PER_ROW_OF_A_STEP;
  }

  void visit() {
    if (++visits % (1 << 16) == 0) {
      activity.checkWanted();
      if (visits > allowed) {
        throw new TacitException(
            ErrorCode.LIMIT_EXCEEDED,
            "Finishing the query on the client tries over "
                + Limits.CLIENT_ROWS
                + " combinations of rows. Join its tables and subqueries by equality, or narrow"
                + " them; on public tables, PUBLIC(...) constants leave the join to the service.");
      }
    }
  }

  /** Fails once too many rows are held. */
  public static <T> void add(T row, Collection<T> held) {
    held.add(row);
    hold(held.size());
  }

  static void hold(int rows) {
    if (rows > Limits.CUBE_CELLS) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "Finishing the query on the client holds over "
              + Limits.CUBE_CELLS
              + " rows at once: its answer, its groups, what it sorts or a side of a join. Narrow"
              + " the query, give it a LIMIT, or stream an answer that has no ORDER BY.");
    }
  }
}
