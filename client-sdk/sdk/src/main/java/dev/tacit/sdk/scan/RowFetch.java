package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.plan.RowScan;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sdk.descent.Descent;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.Pages;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sdk.vault.Planes;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs every round of a {@link RowScan} for each page: it locates the rows, and fetches them. */
final class RowFetch implements Pages {
  /** To open one value of a page, and to sort its row. */
  private static final long NANOS_PER_VALUE = 4000;

  private final Step step;
  private final RowScan plan;
  private final ScanRequests exchanges;
  private final PageRequests pages;
  private final SketchReader sketches;
  private final RowOrdering order;
  private final Owner owner;
  private final DeferredFailure deferred;
  private final @Nullable SortOrder top;
  private final long wanted;

  /**
   * Rows that are read and not yet given out, in the order of the keys that the service follows.
   */
  private final List<Owner> waiting = new ArrayList<>();

  private final AddedRows log;

  /** The matches in the log that are not yet given out; null until a page needs them. */
  private @Nullable List<Owner> logged;

  /** How many matches the pages so far were sure to reach. */
  private long passed;

  private boolean more;

  RowFetch(Step step, RowScan plan, ScanRequests exchanges, PageRequests pages, Owner owner) {
    this.pages = pages;
    this.log = new AddedRows(pages.table(), owner);
    this.sketches = new SketchReader(plan, Planes.shuffle(pages.table().key));
    this.order = new RowOrdering(step.block().outputs());
    this.step = step;
    this.plan = plan;
    this.exchanges = exchanges;
    this.owner = owner;
    this.deferred = pages.deferred();
    SortOrder padded = Objects.requireNonNull(step.rows()).top();
    this.top = padded == null ? null : padded.exact(owner::secret).fromStart();
    this.wanted = top == null ? 0 : Objects.requireNonNull(top.limit());
  }

  @Override
  public boolean more() {
    return more;
  }

  @Override
  public Supplier<List<List<@Nullable Object>>> next() {
    long start = passed;
    passed =
        plan.page() == 0
            ? wanted
            : sorted() ? Math.min(wanted, start + plan.page()) : start + plan.page();
    Descent cutOff =
        exchanges.descend(
            step,
            plan.descent(),
            1,
            count -> passed - 1,
            owner,
            deferred,
            ScanRequests.Amendment.NONE);
    List<long[][]> blocks =
        exchanges.buckets(
            step, plan.sketch(), plan.fold(), owner.withPrefixes(cutOff.codes()), deferred);
    sketches.allow(exchanges.activity().pacer);
    Supplier<List<Owner>> fetched =
        pages.rows(plan.rows(), deferred.attempt(() -> sketches.read(blocks), new long[0]), owner);
    long matches = cutOff.matches()[0];
    more = plan.page() > 0 && passed < (sorted() ? Math.min(wanted, matches) : matches);
    if (!more) {
      return () -> {
        waiting.addAll(fetched.get());
        waiting.addAll(logged());
        return order.first(waiting, top, wanted - (sorted() ? start : 0));
      };
    }
    exchanges
        .activity()
        .pacer
        .allow((long) plan.cap() * (1 + plan.rows().columns().size()), NANOS_PER_VALUE);
    waiting.addAll(deferred.attempt(() -> order.sorted(fetched.get(), sortedKeys()), List.of()));
    if (waiting.size() < passed - (sorted() ? start : 0)) {
      return deferred.failed()
          ? List::of
          : deferred.attempt(
              () -> {
                throw Corruption.contradiction();
              },
              List::of);
    } else if (sorted()) {
      List<Owner> due = new ArrayList<>(waiting.subList(0, plan.page()));
      waiting.subList(0, plan.page()).clear();
      log.allow(exchanges.activity().pacer, step.block().where(), step.block().outputs());
      List<Owner> merged = deferred.attempt(() -> withLogged(due), List.of());
      return () -> order.values(merged);
    }
    more =
        waiting.size() <= Limits.CUBE_CELLS
            && (waiting.size() < wanted
                || (wanted > 0 && tiesWithTheLast(waiting.get((int) wanted - 1))));
    return more ? List::of : this::gathered;
  }

  private List<Owner> logged() {
    if (logged == null) {
      logged =
          new ArrayList<>(
              log.passing(step.block().where()).stream()
                  .map(log.on(plan.rows().columns()))
                  .toList());
    }
    return logged;
  }

  /** A page, with the rows of the log that sort before its last. */
  private List<Owner> withLogged(List<Owner> page) {
    if (logged().isEmpty()) {
      return page;
    }
    List<Owner> all =
        order.sorted(Stream.concat(page.stream(), logged().stream()).toList(), sortedKeys());
    int end = all.indexOf(page.get(page.size() - 1)) + 1;
    logged = new ArrayList<>(all.subList(end, all.size()));
    return all.subList(0, end);
  }

  /** Whether the pages come in the step's order. Otherwise the last has all the rows. */
  private boolean sorted() {
    return top == null || plan.sortedKeys() == top.keys().size();
  }

  private List<SortOrder.Key> sortedKeys() {
    return Objects.requireNonNull(top).keys().subList(0, plan.sortedKeys());
  }

  /** Whether a later page may hold a row that comes before this one. */
  private boolean tiesWithTheLast(Owner row) {
    Owner last = waiting.get(waiting.size() - 1);
    return sortedKeys().stream()
        .allMatch(key -> key.values().compare(order.value(row, key), order.value(last, key)) == 0);
  }

  private List<List<@Nullable Object>> gathered() {
    if (waiting.size() > Limits.CUBE_CELLS) {
      throw Limits.tooManyGathered();
    }
    waiting.addAll(logged());
    return order.first(waiting, top, wanted);
  }
}
