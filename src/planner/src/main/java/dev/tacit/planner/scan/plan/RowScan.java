package dev.tacit.planner.scan.plan;

import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * How a step returns the rows of an encrypted table.
 *
 * <p>Under a LIMIT, a descent first finds the sort key of the last row wanted. The last round then
 * gives a linear sketch of the rows that match up to there. Slots are folded into buckets, and
 * result {@code word * powers + j} of a bucket is the sum, over its matches, of that word times
 * x^j, where x follows from the row's {@link Places place}. Word 0 is 1, and unless the sketch is
 * {@code direct} word 1 is x^powers, which together locate the matches. One more round fetches
 * their sealed pages.
 *
 * <p>For a later page the client descends further, and subtracts the sketch of the page before.
 *
 * @param cap the most rows that the sketch holds
 * @param direct whether a bucket has no more places than there are powers
 * @param overflow the refusal if more rows match
 * @param page the rows by which each page advances; 0 if there are no pages
 * @param sortedKeys how many keys of the ORDER BY the descent follows
 */
public record RowScan(
    TableShape table,
    RowPages rows,
    List<AggregateScan.Pass> descent,
    AggregateScan.Pass sketch,
    int cap,
    int fold,
    int powers,
    boolean direct,
    Supplier<TacitException> overflow,
    int page,
    int sortedKeys)
    implements StepPlan {
  @Override
  public AccessPath path() {
    return AccessPath.SCAN;
  }

  @Override
  public Stream<PageFetch> fetches() {
    return Stream.ofNullable(rows.fetch());
  }

  @Override
  public Stream<AggregateScan.Pass> passes() {
    return Stream.concat(descent.stream(), Stream.of(sketch));
  }
}
