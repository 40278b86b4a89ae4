package dev.tacit.planner.scan.pack;

import dev.tacit.planner.scan.column.AxisEntry;
import dev.tacit.protocol.circuit.Ring;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How results are dealt to scans, and to the totals of a scan. They form a grid, of left sides by
 * right sides.
 *
 * @param page the results of one scan; further ones take further scans, which compute the masks
 *     again
 * @param split the axes before this go left
 * @param width the right sides
 * @param bundle how many left sides share one total with a right side. That divides the memory and
 *     the key switches of the totals, and rotates the sides in every chunk
 */
record Paging(int page, int split, int width, int bundle) {
  private static final long TOTALS_BYTES = 1_700_000_000;

  /** Binds only on a tiny test ring, where memory would let one scan hold every total. */
  private static final long RESULTS_PER_SLOT = 32;

  /** Larger bundles leave so little room for noise that replies grow more than time shrinks. */
  private static final List<Integer> BUNDLES = List.of(2, 4);

  /** Bundles make larger replies, so they must cost at most this share. */
  private static final double WORTHWHILE = 0.8;

  /** A side is a product one level up and a rescale, which cost this many key switches. */
  private static final double SIDE = 2.5;

  /** A total for each result. */
  static Paging plain(Ring ring, List<List<AxisEntry>> axes) {
    return each(ring, axes, 1).min(Comparator.comparingInt(Paging::sides)).orElseThrow();
  }

  /** The ways with bundles that beat the plain one, from the cheapest. */
  static List<Paging> bundled(Ring ring, List<List<AxisEntry>> axes, int chunks) {
    double limit = WORTHWHILE * plain(ring, axes).cost(chunks);
    Comparator<Paging> byCost = Comparator.comparingDouble(paging -> paging.cost(chunks));
    return BUNDLES.stream()
        .flatMap(bundle -> each(ring, axes, bundle).min(byCost).stream())
        .filter(paging -> paging.cost(chunks) <= limit)
        .sorted(byCost)
        .toList();
  }

  /** Equal for the results of one total. */
  int total(int result) {
    return result / width / bundle * width + result % width;
  }

  private static Stream<Paging> each(Ring ring, List<List<AxisEntry>> axes, int bundle) {
    int count = (int) AxisEntry.count(axes);
    long totals = Long.highestOneBit(TOTALS_BYTES / (3 * ring.polynomialMemory(1)));
    int most = (int) Math.min(count, Math.min(RESULTS_PER_SLOT * ring.slots(), bundle * totals));
    return IntStream.rangeClosed(0, axes.size())
        .mapToObj(
            split -> {
              int width = (int) AxisEntry.count(axes.subList(split, axes.size()));
              // No bundle may span two scans.
              int page = bundle == 1 || most == count ? most : most - most % (bundle * width);
              return new Paging(page, split, width, bundle);
            })
        .filter(paging -> bundle == 1 || paging.page >= bundle * paging.width);
  }

  private int lefts() {
    return (int) Math.ceil((double) page / width);
  }

  private int rights() {
    return Math.min(width, page);
  }

  private int sides() {
    return lefts() + rights();
  }

  /** In key switches for each result. A total takes one to relinearize and one to pack. */
  double cost(int chunks) {
    double rotations =
        rights() * (bundle - 1) + lefts() * Integer.numberOfTrailingZeros(bundle) / 2.0;
    double totals = Math.ceil((double) lefts() / bundle) * rights();
    return (chunks * (SIDE * sides() + rotations) + 2 * totals) / page;
  }
}
