package dev.tacit.planner.scan;

import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SettingOffer;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.split.Step;
import java.util.List;
import java.util.Objects;

/**
 * How many rows a step on the server may locate, and what to say if there are more.
 *
 * @param remedies adds those of the whole query to the refusal of a source
 */
record RowCap(Step step, int rows, Advice remedies) {
  interface Advice {
    Advice NONE = (source, refusal) -> refusal;

    TacitException add(int source, TacitException refusal);
  }

  static RowCap of(Step step, PathOptions options, Advice remedies) {
    int usual =
        Objects.requireNonNull(step.rows()).answer() ? Limits.DEFAULT_ROWS : Limits.LISTED_ROWS;
    return new RowCap(step, Objects.requireNonNullElse(options.maxRows(), usual), remedies);
  }

  /** Whether the step's matches are those of the answer, so that the user has asked for the cap. */
  boolean bindsAnswer() {
    return wanted().answer() && !step.provisional() && wanted().top() == null;
  }

  /** For more matches, of all the step's conditions if {@code complete}. */
  TacitException exceeded(boolean complete) {
    String problem = "More than " + rows + " rows of " + source().table().name();
    return complete && bindsAnswer()
        ? refusal(problem + " match. Add a LIMIT.").offering(wanted().moreRows())
        : advised(problem + " pass the conditions that the server applies. Narrow the query.");
  }

  private TacitException advised(String message) {
    return remedies.add(
        source().id(), refusal(message).offering(List.of(SettingOffer.RAISE_ROW_CAP)));
  }

  /** For more rows that tie with the last. */
  TacitException tied(String remedy) {
    return advised(
        "More than "
            + rows
            + " rows match and tie up to a key of the ORDER BY that the service cannot sort by. "
            + remedy);
  }

  Obstacle pastLimit() {
    return new Obstacle.Unfit(source().id(), Limits.tooManyRows());
  }

  Obstacle tooLarge() {
    return new Obstacle.Unfit(
        source().id(),
        refusal(
                "The sealed pages of so many rows do not fit a reply of "
                    + Limits.REPLY_BYTES / 1_000_000
                    + " MB. Ask for fewer rows or columns.")
            .offering(List.of(SettingOffer.LOWER_ROW_CAP)));
  }

  Step.Rows wanted() {
    return Objects.requireNonNull(step.rows());
  }

  Block.Stored source() {
    return (Block.Stored) step.block().from();
  }

  private static TacitException refusal(String message) {
    return new TacitException(ErrorCode.LIMIT_EXCEEDED, message);
  }
}
