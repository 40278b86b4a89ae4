package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.owner.CodeRange;
import dev.tacit.planner.scan.plan.Lookup;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.sdk.vault.IndexRoot;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;

/**
 * Picks the pages of an index that hold the entries from an offset on, by the roots alone. Entries
 * go by range, and then by key, run and place, rising or falling.
 */
final class IndexCursor {
  private final Lookup plan;
  private final List<CodeRange> ranges;
  private final List<IndexRoot> roots;
  private final List<PageLayout> layouts;
  private final Comparator<Entry> order;

  /** For each run, the pages to fetch. */
  private final List<List<Page>> wanted = new ArrayList<>();

  /** Entries before the offset that lie in those pages. */
  private long toSkip;

  /** A row of the table, with the range that its key is in. */
  record Entry(int range, BigInteger key, long row) {
    @Override
    public String toString() {
      return "Entry[redacted]";
    }
  }

  /**
   * A page that may hold entries of a range.
   *
   * @param end sorts as its last entry does, among the pages of all runs
   * @param inside whether all its entries are in the range
   */
  private record Page(int run, int number, Entry end, boolean inside) {}

  IndexCursor(Lookup plan, List<CodeRange> ranges, List<IndexRoot> roots, long offset) {
    this.plan = plan;
    this.ranges = ranges;
    this.roots = roots;
    this.layouts =
        plan.runs().stream()
            .map(run -> PageLayout.of(plan.table(), run.fetch().files().get(0)))
            .toList();
    Comparator<Entry> rising = Comparator.comparing(Entry::key).thenComparingLong(Entry::row);
    this.order =
        Comparator.comparingInt(Entry::range)
            .thenComparing(plan.order().descending() ? rising.reversed() : rising);
    this.toSkip = offset;
    List<Page> pages = new ArrayList<>();
    for (int run = 0; run < roots.size(); run++) {
      wanted.add(new ArrayList<>());
      for (int range = 0; range < ranges.size(); range++) {
        addPages(run, range, pages);
      }
    }
    pages.sort(Comparator.comparing(Page::end, order));
    choose(pages, offset);
  }

  private void addPages(int run, int number, List<Page> pages) {
    IndexRoot root = roots.get(run);
    CodeRange range = ranges.get(number);
    long start = plan.table().runStart(run);
    int end = firstWhere(root, page -> root.first(page).compareTo(range.high()) >= 0);
    for (int page = firstWhere(root, at -> root.last(at).compareTo(range.low()) >= 0);
        page < end;
        page++) {
      BigInteger first = root.first(page);
      BigInteger last = root.last(page);
      pages.add(
          new Page(
              run,
              page,
              new Entry(number, plan.order().descending() ? first : last, start + page),
              holds(range, first) && holds(range, last)));
    }
  }

  private static int firstWhere(IndexRoot root, IntPredicate test) {
    int low = 0;
    for (int high = root.pages(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  static boolean holds(CodeRange range, BigInteger key) {
    return key.compareTo(range.low()) >= 0 && key.compareTo(range.high()) < 0;
  }

  /**
   * A page is left out if it lies inside its range, so that its count is known, and surely ends
   * before the offset. Besides the pages that end before it, each other run has at most one that
   * has begun.
   */
  private void choose(List<Page> pages, long offset) {
    long begun = layouts.stream().mapToLong(PageLayout::items).sum();
    long ended = 0;
    boolean before = true;
    for (Page page : pages) {
      int entries = roots.get(page.run).entries(page.number);
      ended += entries;
      before &= ended + begun - layouts.get(page.run).items() <= offset;
      if (before && page.inside) {
        toSkip -= entries;
      } else if (wanted.get(page.run).size() < plan.runs().get(page.run).pages()) {
        wanted.get(page.run).add(page);
      }
    }
  }

  int[] pages(int run) {
    return wanted.get(run).stream().mapToInt(Page::number).toArray();
  }

  /** Up to so many entries from the offset on, from the contents of each run's pages. */
  List<Entry> entries(List<Map<Integer, List<byte[]>>> fetched, long most) {
    List<Entry> entries = new ArrayList<>();
    for (Page page : wanted.stream().flatMap(List::stream).toList()) {
      PageLayout layout = layouts.get(page.run);
      byte[] content = Objects.requireNonNull(fetched.get(page.run).get(page.number)).get(0);
      long start = plan.table().runStart(page.run);
      for (int i = 0; i < roots.get(page.run).entries(page.number); i++) {
        int at = i * (layout.keyBytes() + layout.placeBytes());
        BigInteger key = new BigInteger(1, content, at, layout.keyBytes());
        if (holds(ranges.get(page.end.range), key)) {
          long place =
              new BigInteger(1, content, at + layout.keyBytes(), layout.placeBytes()).longValue();
          entries.add(new Entry(page.end.range, key, start + place));
        }
      }
    }
    return entries.stream().sorted(order).skip(toSkip).limit(most).toList();
  }
}
