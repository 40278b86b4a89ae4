package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.owner.CodeRange;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.plan.Lookup;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.sdk.call.Pacer;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sdk.step.Pages;
import dev.tacit.sdk.vault.IndexKeys;
import dev.tacit.sdk.vault.IndexRoot;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the rounds of a {@link Lookup} for each page: the index's runs, and then the rows. */
final class LookupRun implements Pages {
  private static final long NANOS_PER_RANGE = 20_000;
  private static final long NANOS_PER_PAGE = 500;
  private static final long NANOS_PER_ENTRY = 500;

  private final Lookup plan;
  private final PageRequests requests;
  private final Owner owner;
  private final DeferredFailure deferred;
  private final Pacer pacer;
  private final RowOrdering order;
  private final boolean paged;
  private final @Nullable SortOrder top;
  private final List<IndexRoot> roots;
  private final List<CodeRange> ranges;
  private final IndexedLog log;
  private final AddedRows added;

  /** The entries that come before the next page, and those that are still wanted. */
  private long offset;

  private long left;
  private boolean more;

  LookupRun(Step step, Lookup plan, PageRequests requests, Owner owner) {
    this.plan = plan;
    this.requests = requests;
    this.owner = owner;
    this.deferred = requests.deferred();
    this.pacer = requests.activity().pacer;
    this.order = new RowOrdering(step.block().outputs());
    this.paged = step.paged();
    Step.Rows wanted = Objects.requireNonNull(step.rows());
    SortOrder exact = wanted.top() == null ? null : wanted.top().exact(owner::secret);
    this.top =
        exact == null || wanted.span() == Step.Rows.Span.PAST_OFFSET ? exact : exact.fromStart();
    this.offset = top == null ? 0 : top.offset();
    this.left = top == null ? 0 : Objects.requireNonNull(top.limit());
    OpenTable table = requests.table();
    this.roots =
        pacer.around(() -> plan.runs().stream().map(run -> table.root(index(run))).toList());
    IndexKeys keys =
        new IndexKeys(
            table.outline(table.shape.indexOf(plan.search().column.name())), table.key.seal());
    pacer.allow(plan.search().mostRanges() + (long) plan.search().shape.bits(), NANOS_PER_RANGE);
    this.ranges =
        deferred.attempt(() -> plan.search().ranges(owner, keys, plan.order()), List.of());
    this.log = new IndexedLog(table, plan, keys, ranges);
    this.added = new AddedRows(table, owner);
    added.allow(
        pacer,
        step.block().where(),
        plan.extent() == Lookup.Extent.ALL ? List.of() : List.of(plan.search().column));
    log.allow(pacer);
    deferred.attempt(() -> log.add(added.passing(step.block().where())), false);
  }

  private static FileName index(Lookup.Run run) {
    return run.fetch().files().get(0);
  }

  @Override
  public boolean more() {
    return more;
  }

  @Override
  public Supplier<List<List<@Nullable Object>>> next() {
    plan.runs()
        .forEach(
            run ->
                pacer.allow(
                    plan.search().byKey() ? run.pages() : layout(run).pages(), NANOS_PER_PAGE));
    long start = log.start(offset);
    IndexCursor cursor = new IndexCursor(plan, ranges, roots, start);
    List<Supplier<Map<Integer, List<byte[]>>>> fetched = new ArrayList<>();
    for (Lookup.Run run : plan.runs()) {
      fetched.add(requests.pages(run.fetch(), cursor.pages(fetched.size())));
    }
    plan.runs()
        .forEach(
            run ->
                pacer.allow(
                    (long) Math.min(run.pages(), layout(run).pages()) * layout(run).items(),
                    NANOS_PER_ENTRY));
    more = false;
    log.allow(pacer);
    List<IndexCursor.Entry> taken =
        deferred.attempt(
            () ->
                taken(
                    log.merge(
                        cursor.entries(
                            fetched.stream().map(Supplier::get).toList(),
                            log.reach(offset, plan.cap() + 1L)),
                        offset,
                        plan.cap() + 1L)),
            List.of());
    Supplier<List<Owner>> stored =
        requests.rows(
            plan.rows(),
            taken.stream().filter(log::isStored).mapToLong(IndexCursor.Entry::row).toArray(),
            owner);
    Supplier<List<Owner>> rows =
        () -> log.interleave(taken, stored.get(), added.on(plan.rows().columns()));
    if (plan.extent() != Lookup.Extent.FIRST) {
      return () -> order.first(rows.get(), top, left);
    }
    offset += taken.size();
    left -= taken.size();
    return () -> order.values(rows.get());
  }

  private PageLayout layout(Lookup.Run run) {
    return PageLayout.of(plan.table(), index(run));
  }

  /**
   * From up to one stored entry more than the cap. The cap is on what is fetched, so rows of the
   * log may pass it.
   */
  private List<IndexCursor.Entry> taken(List<IndexCursor.Entry> entries) {
    int count =
        plan.extent() == Lookup.Extent.ALL ? entries.size() : (int) Math.min(entries.size(), left);
    if (plan.extent() == Lookup.Extent.FIRST) {
      more = paged && count > plan.cap();
      return entries.subList(0, Math.min(count, plan.cap()));
    }
    while (count > 0
        && count < entries.size()
        && entries.get(count).key().equals(entries.get(count - 1).key())) {
      count++;
    }
    if (entries.stream().limit(count).filter(log::isStored).count() > plan.storedCap()) {
      throw plan.overflow().get();
    }
    return entries.subList(0, count);
  }
}
