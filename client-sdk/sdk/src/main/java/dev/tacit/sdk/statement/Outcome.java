package dev.tacit.sdk.statement;

import dev.tacit.sdk.change.Workspace;
import dev.tacit.sdk.constraint.HeldFailure;
import dev.tacit.sdk.finish.Budget;
import dev.tacit.sdk.query.Answer;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.change.Returning;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a change has come to so far: its count, the rows of its RETURNING, and any failure that
 * waits for its last request.
 */
final class Outcome {
  final HeldFailure failure = new HeldFailure();

  /**
   * Whether it has staged rows that really changed, which must not be committed after a failure.
   */
  boolean applied;

  private final Returning.@Nullable Outputs returning;
  private final List<List<@Nullable Object>> returned = new ArrayList<>();
  private long rows;

  Outcome(@Nullable Returning clause, OpenTable table) {
    this.returning = clause == null ? null : clause.resolve(table.info());
  }

  /** The columns that {@link #count} needs of a row. */
  Set<Integer> reads() {
    return returning == null ? Set.of() : returning.functions().reads;
  }

  long operations() {
    return returning == null ? 0 : returning.functions().operations();
  }

  void count(List<@Nullable Object> row) {
    rows++;
    if (returning != null) {
      Budget.add(returning.functions().values(row), returned);
    }
  }

  /** After the change's last request. */
  Changed end(Workspace work) {
    failure
        .get()
        .ifPresent(
            refusal -> {
              throw applied ? refusal : work.cover(refusal);
            });
    return new Changed(
        rows, returning == null ? null : new Answer(returning.columns(), returned, false));
  }
}
