package dev.tacit.sql.split;

import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sql.algebra.SortOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Has the steps that are held to the row cap return all their rows, in pages of that cap. It
 * follows the query's shape alone.
 */
public final class PagedSteps {
  private PagedSteps() {}

  /** The same query, for a user who has asked for pages and has that row cap. */
  public static Query of(Query query, int maxRows) {
    int page = Powers.atLeast(Math.min(maxRows, Limits.ROWS));
    Optional<PagedFinish.Order> order = PagedFinish.order(query);
    // The other side of a join may be held to the cap too. An aggregate's rows stay within it.
    boolean returnsRows =
        query.steps().stream().anyMatch(step -> step.rows() != null && step.rows().answer());
    List<Step> steps = new ArrayList<>();
    for (Step step : query.steps()) {
      Step.Rows rows = step.rows();
      if (rows == null
          || step.readsTable()
          || !(rows.answer() || (returnsRows && rows.top() == null))) {
        steps.add(step);
        continue;
      }
      List<SortOrder.Key> keys =
          order
              .filter(wanted -> wanted.step() == steps.size())
              .map(PagedFinish.Order::keys)
              .orElse(List.of());
      SortOrder top = Objects.requireNonNullElse(rows.top(), new SortOrder(keys, 0, Step.Rows.ALL));
      steps.add(TemplateWriter.rows(step.block(), rows.inPages(top, page), step.provisional()));
    }
    return new Query(
        steps,
        query.feeds(),
        query.finish(),
        query.tables(),
        query.columns(),
        null,
        query.optimized(),
        query.noisy());
  }
}
