package dev.tacit.planner.scan.plan;

import dev.tacit.planner.lookup.IndexSearch;
import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.sql.algebra.SortOrder;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * How a step returns rows by a column's index. The client finds the pages that it needs in the
 * roots, fetches them in one round for each run, and then fetches the rows that they list.
 *
 * @param order in which it goes through the index
 * @param cap the most rows that it takes, for each page of a stream
 * @param overflow the refusal if it would need more
 */
public record Lookup(
    TableShape table,
    IndexSearch search,
    SortOrder.Key order,
    Extent extent,
    List<Run> runs,
    RowPages rows,
    int cap,
    Supplier<TacitException> overflow)
    implements StepPlan {
  /** Which entries it takes. */
  public enum Extent {
    /** All that match. */
    ALL,
    /** Those that the step's LIMIT asks for. */
    FIRST,
    /** The same, and all that tie with the last, for later keys of the ORDER BY to decide. */
    FIRST_WITH_TIES
  }

  /** The fetch of up to so many pages of one run. */
  public record Run(PageFetch fetch, int pages) {}

  /** The most of those that can be stored ones. */
  public long storedCap() {
    return Math.min(cap, table.rows());
  }

  @Override
  public AccessPath path() {
    return AccessPath.LOOKUP;
  }

  @Override
  public Stream<PageFetch> fetches() {
    return Stream.concat(runs.stream().map(Run::fetch), Stream.ofNullable(rows.fetch()));
  }
}
