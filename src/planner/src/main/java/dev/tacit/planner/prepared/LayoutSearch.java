package dev.tacit.planner.prepared;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.tacit.circuit.Costs;
import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.dense.DenseSearch;
import dev.tacit.planner.cube.gate.GateSearch;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.sql.algebra.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the layouts of a cube that are worth pricing. It reads of the cells only sizes, which it
 * pads.
 */
final class LayoutSearch {
  /** Of further columns, all are contracted or none. */
  private static final int MAX_CHOICES = 8;

  private static final int MAX_SELECTED = 4;

  /** The planes of one chunk are in the client's heap together. */
  private static final long MAX_CHUNK_SLOTS = 1 << 25;

  /**
   * The rounds of a sliced cube return at most this share of its cells, so that the server does the
   * work.
   */
  private static final double MAX_SLICED_SHARE = 1.0 / 8;

  /**
   * A column of up to so many positions has a plane for each. Only a pattern, a test or a list
   * makes more worth it.
   */
  private static final int WHOLE = 32;

  private static final int WHOLE_FOR_LISTS = 64;
  private static final int WHOLE_FOR_TESTS = 256;

  /** With NULL's position, a digit has a power of two. */
  private static final List<Integer> RADICES = List.of(7, 15);

  /** A dense contraction is one product, and its reply needs one level below that. */
  private static final int DENSE_LEVEL = 1;

  private final StepOnCells step;
  private final GroupedCells cells;
  private final CubeSizes sizes;
  private final @Nullable CubeLayout before;

  /** The conditions that read a column which no reply is grouped by. */
  private final List<Expr> open;

  /** The least that a layout which was left out for its size would have stored. */
  private double leastRefused = Double.POSITIVE_INFINITY;

  /** {@code before} is the layout that the cube had, if any. */
  LayoutSearch(StepOnCells step, GroupedCells cells, @Nullable CubeLayout before) {
    this.step = step;
    this.cells = cells;
    this.sizes = cells.sizes();
    this.before = before;
    this.open =
        step.conditions().stream()
            .filter(condition -> !sizes.listed().containsAll(StepOnCells.columnsOf(condition)))
            .toList();
  }

  /** The keys, and the columns of those conditions that no circuit can apply. */
  static List<Integer> listed(StepOnCells step) {
    return Stream.concat(
            step.grouped().stream(),
            step.conditions().stream()
                .filter(condition -> !StepOnCells.isSeparable(condition))
                .flatMap(condition -> StepOnCells.columnsOf(condition).stream()))
        .distinct()
        .toList();
  }

  double leastRefused() {
    return leastRefused;
  }

  private static List<Integer> columnsOf(List<Expr> conditions) {
    return conditions.stream()
        .flatMap(condition -> StepOnCells.columnsOf(condition).stream())
        .distinct()
        .toList();
  }

  private record Priced(CubeLayout layout, double cost) {}

  private static Stream<CubeLayout> cheapest(Stream<Priced> layouts) {
    return layouts.min(Comparator.comparingDouble(Priced::cost)).map(Priced::layout).stream();
  }

  private static Stream<List<Integer>> subsets(List<Integer> columns, int most) {
    return Sets.powerSet(new LinkedHashSet<>(columns.subList(0, Math.min(columns.size(), most))))
        .stream()
        .map(List::copyOf);
  }

  /**
   * The server contracts the columns of at least one condition, and of each condition all or none.
   */
  Stream<CubeLayout> dense(Ring ring) {
    List<Integer> free =
        columnsOf(open).stream().filter(column -> !sizes.listed().contains(column)).toList();
    return cheapest(
        subsets(free, MAX_CHOICES)
            .flatMap(
                spread -> {
                  List<Integer> served =
                      columnsOf(
                          open.stream()
                              .filter(
                                  condition ->
                                      !StepOnCells.columnsOf(condition).stream()
                                          .allMatch(
                                              column ->
                                                  spread.contains(column)
                                                      || sizes.listed().contains(column)))
                              .toList());
                  return (served.isEmpty() && !open.isEmpty())
                          || !Collections.disjoint(served, spread)
                      ? Stream.empty()
                      : contractions(
                          ring,
                          sizes.points(served),
                          sizes.groups() * sizes.points(spread),
                          1,
                          terms ->
                              Limbs.bits(ring, terms) < 2
                                  ? 0
                                  : new Limbs(sizes, Limbs.bits(ring, terms)).all(),
                          width -> new DenseLayout(served, spread, width));
                }));
  }

  Stream<CubeLayout> sliced(Ring ring) {
    List<Integer> equated =
        IntStream.range(0, sizes.extents().size())
            .boxed()
            .filter(column -> !step.equalities(List.of(column)).isEmpty())
            .sorted(Comparator.comparing(sizes.extents()::get).reversed())
            .toList();
    int words = new CellRecords(sizes).words(Limbs.bits(ring, 1));
    return subsets(equated, MAX_SELECTED)
        .filter(
            selected -> !selected.isEmpty() && sizes.points(selected) <= Limits.TABULATION_POINTS)
        .flatMap(
            selected -> {
              int floor =
                  before instanceof SlicedLayout old && old.selected().equals(selected)
                      ? old.seats()
                      : 0;
              int seats =
                  Math.max(
                      floor,
                      fullest(sizes.points(cells.cells(), selected), (int) sizes.points(selected)));
              double rounds = CubeRead.rounds(step, new SlicedLayout(selected, seats, 1));
              return rounds * seats > MAX_SLICED_SHARE * sizes.cells()
                  ? Stream.empty()
                  : cheapest(
                      contractions(
                          ring,
                          sizes.points(selected),
                          seats,
                          rounds,
                          terms -> words,
                          width -> new SlicedLayout(selected, seats, width)));
            });
  }

  /** The padded size of the largest class of cells. */
  private int fullest(IntUnaryOperator classOfCell, int classes) {
    int[] counts = new int[classes];
    IntStream.range(0, cells.cells().count())
        .forEach(cell -> counts[classOfCell.applyAsInt(cell)]++);
    return Powers.coarse(Arrays.stream(counts).max().orElse(0));
  }

  /**
   * A rough price for each width of a tile.
   *
   * @param words of a cell, by the tiles that add up; 0 if there is no room for any
   */
  private Stream<Priced> contractions(
      Ring ring,
      double points,
      double groups,
      double rounds,
      IntUnaryOperator words,
      IntFunction<CubeLayout> layout) {
    Costs costs = new Costs(ring);
    List<Priced> priced = new ArrayList<>();
    for (int width = 1; width <= ring.slots() && width < 2 * points; width *= 2) {
      double tiles = Math.ceil(points / width);
      double blocks = Math.ceil(groups * width / ring.slots());
      int limbs = words.applyAsInt((int) tiles);
      double bytes =
          blocks
              * tiles
              * (limbs == 0 ? sizes.widths().size() : limbs)
              * ring.planeBytes(DENSE_LEVEL);
      if (bytes > Limits.PREPARED_BYTES) {
        leastRefused = Math.min(leastRefused, bytes);
      } else if (limbs > 0
          && points <= Limits.TABULATION_POINTS
          && groups <= Limits.GROUPS
          && tiles * limbs * ring.slots() <= MAX_CHUNK_SLOTS) {
        double inputs =
            Math.ceil(
                tiles / Math.max(1, Math.min(DenseSearch.MAX_PARTS, ring.rowLength() / width)));
        double round =
            inputs
                    * (costs.input(DENSE_LEVEL)
                        + ring.inputBytes(DENSE_LEVEL) * Costs.SECONDS_PER_BYTE)
                + (tiles - inputs) * costs.keySwitch(DENSE_LEVEL)
                + blocks
                    * limbs
                    * (tiles * (costs.plane(DENSE_LEVEL) + 2 * costs.multiplyAdd(DENSE_LEVEL))
                        + costs.keySwitch(DENSE_LEVEL)
                        + costs.output(DENSE_LEVEL)
                        + ring.replyBytes() * Costs.SECONDS_PER_BYTE)
                + groups * CubeRead.SECONDS_PER_RESULT;
        priced.add(new Priced(layout.apply(width), rounds * round));
      }
    }
    return priced.stream();
  }

  /**
   * Each group may leave one of its slots almost empty, so there must be more slots than groups.
   */
  Stream<CubeLayout> sparse(Ring ring) {
    long groups = sizes.groups();
    if (open.isEmpty() || groups > Limits.GROUPS) {
      return Stream.empty();
    }
    return Stream.of(groups + groups / 4 + 1, 2 * groups, 4 * groups)
        .map(slots -> Powers.cover(slots, ring.slots()))
        .distinct()
        .flatMap(
            blocks ->
                masks(open)
                    .map(
                        planes ->
                            new SparseLayout(
                                planes,
                                blocks,
                                Powers.cover(
                                    sizes.cells(), (long) blocks * ring.slots() - groups))));
  }

  Stream<CubeLayout> gated(Gate.Request request, Ring ring) {
    int columns = Math.min(ring.rowLength() / request.corners(), Powers.atLeast(sizes.groups()));
    if (columns == 0 || sizes.groups() > (long) GateSearch.MAX_BLOCKS * columns) {
      return Stream.empty();
    }
    GatedLayout old = before instanceof GatedLayout gated ? gated : null;
    int chunks =
        Math.max(
            old == null ? 0 : old.chunksPerBlock(),
            Powers.cover(
                fullest(cell -> cells.groups().ofCell()[cell], sizes.groups()),
                ring.rowLength() / columns));
    return GateSearch.ranges(cells.withFacts(new Condition.And(List.of())), request).stream()
        .map(
            ranges ->
                old == null
                    ? ranges
                    : Streams.zip(ranges.stream(), old.ranges().stream(), LayoutSearch::wider)
                        .toList())
        .flatMap(
            ranges ->
                masks(step.conditions())
                    .map(planes -> new GatedLayout(planes, columns, chunks, request, ranges)));
  }

  private static Gate.Range wider(Gate.Range range, Gate.Range old) {
    return old.scale() == range.scale()
            && old.low() <= range.low()
            && old.low() + old.size() >= range.low() + range.size()
        ? old
        : range;
  }

  private Stream<MaskPlanes> masks(List<Expr> conditions) {
    List<Integer> columns = columnsOf(conditions);
    List<Integer> cut =
        columns.stream()
            .filter(column -> sizes.points(List.of(column)) > wholeUpTo(conditions, column))
            .toList();
    return RADICES.stream()
        .limit(cut.isEmpty() ? 1 : RADICES.size())
        .map(radix -> new MaskPlanes(columns, cut, radix));
  }

  private static int wholeUpTo(List<Expr> conditions, int column) {
    return conditions.stream()
        .flatMap(Condition::leavesOf)
        .filter(leaf -> StepOnCells.columnsOf(leaf).contains(column))
        .mapToInt(
            leaf ->
                !(leaf instanceof Expr.Match match) || match.comparison().arbitrary()
                    ? WHOLE_FOR_TESTS
                    : match.length() > 1 ? WHOLE_FOR_LISTS : WHOLE)
        .max()
        .orElse(WHOLE);
  }
}
