package dev.tacit.planner.scan;

import dev.tacit.planner.lookup.IndexSearch;
import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.planner.scan.outcome.Outcome;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.plan.Lookup;
import dev.tacit.planner.scan.plan.RowPages;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Column;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans a {@link Lookup} in one column's index. */
final class LookupPlanner {
  private static final SortOrder.Key ANY_ORDER = new SortOrder.Key(0, false, false);

  private final RowCap cap;
  private final Step.Rows wanted;
  private final TableShape table;
  private final Ring ring;
  private final LogSize log;
  private final IndexSearch search;
  private final Lookup.Extent extent;

  private LookupPlanner(RowCap cap, ScanContext setting, ColumnRef column) {
    this.cap = cap;
    this.wanted = cap.wanted();
    this.table = setting.shape(cap.source().table().name());
    this.ring = setting.ring(table);
    this.log = setting.log(table);
    this.search = new IndexSearch(column, table.column(column.name()), cap.step().block().where());
    this.extent = extent();
  }

  /** The most promising index for a step that returns rows, if any serves it. */
  static Optional<LookupPlanner> best(RowCap cap, ScanContext setting) {
    Block block = cap.step().block();
    Column narrowest =
        setting.shape(cap.source().table().name()).columns().stream()
            .min(Comparator.comparingInt(PageLayout::keyBytes))
            .orElseThrow()
            .column();
    return Stream.concat(
            Stream.concat(block.where().stream(), firstKey(cap).stream())
                .flatMap(value -> Expressions.columns(value).stream()),
            Stream.of(
                new ColumnRef(cap.source().id(), narrowest.name(), narrowest.type(), true, false)))
        .distinct()
        .map(column -> new LookupPlanner(cap, setting, column))
        .filter(LookupPlanner::serves)
        .max(
            Comparator.comparing((LookupPlanner planner) -> planner.search.byKey())
                .thenComparing(LookupPlanner::certain)
                .thenComparing(planner -> planner.extent != Lookup.Extent.ALL)
                .thenComparing(planner -> planner.search.lists())
                .thenComparing(planner -> PageLayout.keyBytes(planner.search.shape))
                .thenComparing(planner -> planner.search.shape.bits()));
  }

  /** Whether a source's conditions name a few rows by a key. */
  static boolean byKey(Block block, int source, TableShape table) {
    List<Expr> own =
        block.where().stream().filter(one -> one.sources().equals(Set.of(source))).toList();
    return own.stream()
        .flatMap(condition -> Expressions.columns(condition).stream())
        .anyMatch(column -> new IndexSearch(column, table.column(column.name()), own).byKey());
  }

  private static Optional<Expr> firstKey(RowCap cap) {
    return Optional.ofNullable(cap.wanted().top())
        .flatMap(top -> top.keys().stream().findFirst())
        .map(key -> cap.step().block().outputs().get(key.column()));
  }

  private Lookup.Extent extent() {
    SortOrder top = wanted.top();
    if (top == null || !search.residual().isEmpty()) {
      return Lookup.Extent.ALL;
    } else if (top.keys().isEmpty()) {
      return Lookup.Extent.FIRST;
    } else if (!search.ordered() || !firstKey(cap).equals(Optional.of(search.column))) {
      return Lookup.Extent.ALL;
    }
    // A log may repeat a value of a key that was only found to be one.
    return top.keys().size() == 1 || (search.distinct() && log.added() == 0)
        ? Lookup.Extent.FIRST
        : Lookup.Extent.FIRST_WITH_TIES;
  }

  /** An index that neither narrows nor orders the rows would only download them. */
  private boolean serves() {
    if (skips()) {
      return extent == Lookup.Extent.FIRST;
    }
    return search.narrows()
        || extent != Lookup.Extent.ALL
        || (search.residual().isEmpty() && cap.bindsAnswer());
  }

  private boolean skips() {
    return wanted.page() > 0 || wanted.span() == Step.Rows.Span.PAST_OFFSET;
  }

  /** Whether it fails only where the user's cap on the answer does. */
  boolean certain() {
    return extent == Lookup.Extent.FIRST
        || search.byKey()
        || (search.residual().isEmpty()
            && (cap.bindsAnswer() || (wanted.answer() && table.rows() <= cap.rows())));
  }

  Outcome<StepPlan> plan() {
    long limit = wanted.top() == null ? 0 : Objects.requireNonNull(wanted.top().limit());
    long taken =
        switch (extent) {
          case ALL ->
              Math.max(cap.rows(), search.byKey() && !cap.bindsAnswer() ? search.mostRanges() : 0);
          case FIRST -> wanted.page() > 0 ? Math.min(wanted.page(), limit) : limit;
          case FIRST_WITH_TIES -> limit + cap.rows();
        };
    long most =
        Math.min(table.rows(), search.byKey() ? Math.min(taken, search.mostRanges()) : taken);
    if (most > Limits.ROWS) {
      return Outcome.blocked(cap.pastLimit());
    }
    int padded = Powers.atLeast((int) most);
    List<FileName> files =
        table.files(table.indexOf(search.column.name())).stream().skip(1).toList();
    List<Lookup.Run> runs = new ArrayList<>();
    for (FileName file : files) {
      int pages = indexPages(file, files, padded + log.removed() + (skips() ? log.added() : 0));
      PageFetch.cheapest(table, ring, List.of(file), pages)
          .ifPresent(fetch -> runs.add(new Lookup.Run(fetch, pages)));
    }
    Optional<RowPages> rows =
        RowPages.plan(table, ring, cap.step().block().outputs(), search.residual(), padded);
    if (rows.isEmpty() || runs.size() < files.size()) {
      return Outcome.blocked(cap.tooLarge());
    }
    return Outcome.of(
        new Lookup(
            table,
            search,
            extent == Lookup.Extent.ALL || firstKey(cap).isEmpty()
                ? ANY_ORDER
                : Objects.requireNonNull(wanted.top()).keys().get(0),
            extent,
            runs,
            rows.get(),
            (int) Math.min(taken, table.rows() + log.added()),
            () ->
                extent == Lookup.Extent.ALL
                    ? cap.exceeded(search.residual().isEmpty())
                    : cap.tied("Order by one column.")));
  }

  /**
   * Enough pages for one entry more than is taken, beside those that the log may hide or displace.
   * Both ends of a range may fall inside a page. Those pages also blur how many entries lie before
   * an OFFSET, as does the page that each run is in at that point.
   */
  private int indexPages(FileName file, List<FileName> runs, int taken) {
    int ranges = search.mostRanges();
    if (search.byKey()) {
      return ranges;
    }
    long blurred =
        !skips()
            ? 0
            : (2L * ranges + 2)
                * runs.stream().mapToLong(run -> PageLayout.of(table, run).items()).sum();
    return Powers.cover(taken + 1 + blurred, PageLayout.of(table, file).items()) + 2 * ranges;
  }
}
