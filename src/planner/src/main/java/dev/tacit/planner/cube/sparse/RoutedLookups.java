package dev.tacit.planner.cube.sparse;

import com.google.common.base.Suppliers;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Cube;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.table.DataType.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Looks up a long table in stages, where {@link DiagonalLookups} would need a mask for nearly every
 * cell.
 *
 * <p>An entry must move some distance along the row to its cell. Each stage moves it by one digit
 * of that distance, so masks follow the digits' radices and not their product. Entries that meet in
 * one slot on the way lie in different layers, each a ciphertext. The first stage also picks the
 * page.
 */
final class RoutedLookups implements Lookups {
  /** Entries that fall at random need about ten. */
  private static final int MOST_LAYERS = 24;

  /** Most designs are dropped on what so many chunks show, and never survey the others. */
  private static final int SAMPLE = 3;

  // Of one position of a radix, in masks: a few layers are full, and a rotation is worth several
  // masks.
  private static final int FIRST_COST = 4;
  private static final int MIDDLE_COST = 36;
  private static final int LAST_COST = 10;

  private final IntUnaryOperator positions;
  private final Ring ring;
  private final Seating seating;
  private final int period;

  /** Stage i moves by a multiple of {@code strides[i]} that is below {@code strides[i + 1]}. */
  private final int[] strides;

  private final Survey sample;
  private final Supplier<Survey> whole = Suppliers.memoize(() -> survey(1));

  /**
   * What some chunks need.
   *
   * @param masks by stage, those that any of them uses, in order. See {@link #mask}
   * @param used the masks of one, on average, and likewise {@code rotations}
   * @param crowded whether too many entries meet in a slot
   */
  private record Survey(List<int[]> masks, double used, double rotations, boolean crowded) {}

  /** Takes one slot of one mask. */
  private interface Hops {
    void accept(int stage, int mask, int slot);
  }

  private RoutedLookups(Cube cube, Ring ring, Seating seating, Kind kind, int[] strides) {
    this.positions = cube.positions(kind.axes());
    this.ring = ring;
    this.seating = seating;
    this.period = Lookups.period(kind.entries(), ring);
    this.strides = strides;
    this.sample = survey(Powers.cover(seating.chunks(), SAMPLE));
  }

  /** Empty if too many entries meet in one slot, or the row is too short for so many stages. */
  static Optional<Lookups> of(
      Cube cube, Ring ring, Seating seating, Kind kind, int stages, int maxBabySteps) {
    int period = Lookups.period(kind.entries(), ring);
    int pages = Powers.cover(kind.entries(), period);
    return IntStream.iterate(
            1, baby -> baby <= Math.min(maxBabySteps, period >> (stages - 1)), baby -> 2 * baby)
        .mapToObj(baby -> strides(baby, period, stages))
        .min(Comparator.comparingLong(strides -> cost(strides, pages)))
        .map(strides -> new RoutedLookups(cube, ring, seating, kind, strides))
        .filter(routed -> !routed.sample.crowded)
        .map(Lookups.class::cast);
  }

  /** The last stage has one layer to fill, so it takes the largest digit. */
  private static int[] strides(int baby, int period, int stages) {
    int[] strides = new int[stages + 1];
    strides[0] = 1;
    strides[1] = baby;
    for (int stage = 1; stage < stages; stage++) {
      int bits = Integer.numberOfTrailingZeros(period / strides[stage]);
      int later = stages - 1 - stage;
      strides[stage + 1] =
          strides[stage] << (later == 0 ? bits : Math.max(1, (bits - 1) / (later + 1)));
    }
    return strides;
  }

  private static long cost(int[] strides, int pages) {
    long cost = (long) FIRST_COST * pages * strides[1];
    for (int i = 2; i < strides.length; i++) {
      cost +=
          (long) (i == strides.length - 1 ? LAST_COST : MIDDLE_COST) * strides[i] / strides[i - 1];
    }
    return cost;
  }

  /** {@code step} is the stage's digit, and in the first stage has the page above it. */
  private static int mask(int step, int toLayer, int fromLayer) {
    return (step * MOST_LAYERS + toLayer) * MOST_LAYERS + fromLayer;
  }

  private static int step(int mask) {
    return mask / MOST_LAYERS / MOST_LAYERS;
  }

  private static int toLayer(int mask) {
    return mask / MOST_LAYERS % MOST_LAYERS;
  }

  private Survey survey(int step) {
    List<BitSet> anywhere = Stream.generate(BitSet::new).limit(depth()).toList();
    double chunks = Powers.cover(seating.chunks(), step);
    double used = 0;
    double rotations = 0;
    boolean fits = true;
    for (int chunk = 0; chunk < seating.chunks() && fits; chunk += step) {
      Deadline.check();
      List<BitSet> here = Stream.generate(BitSet::new).limit(depth()).toList();
      fits = route(seating.cells(0, chunk), (stage, mask, slot) -> here.get(stage).set(mask));
      for (int stage = 0; stage < depth(); stage++) {
        anywhere.get(stage).or(here.get(stage));
        used += here.get(stage).cardinality();
        rotations +=
            stage == 0
                ? 0
                : (double)
                    here.get(stage).stream().map(mask -> mask / MOST_LAYERS).distinct().count();
      }
    }
    return new Survey(
        anywhere.stream().map(masks -> masks.stream().toArray()).toList(),
        used / chunks,
        rotations / chunks,
        !fits);
  }

  /**
   * A mask sits where its entry is before the stage rotates. The first stage reads rotated tables.
   *
   * @return false if too many entries meet in one slot
   */
  private boolean route(int[] cells, Hops hops) {
    int row = ring.rowLength();
    int[] entries = Arrays.stream(cells).map(positions).toArray();
    int[] layers = new int[cells.length];
    // The cells whose entries lie in a slot, as lists from the top layer down; numbers are one too
    // high.
    int[] top = new int[ring.slots()];
    int[] below = new int[cells.length];
    for (int stage = 0; stage < depth(); stage++) {
      Arrays.fill(top, 0);
      for (int i = 0; i < cells.length; i++) {
        int seat = seating.slot(cells[i]);
        int distance = (entries[i] - seat) & (period - 1);
        int moved = distance & (strides[stage + 1] - 1) & -strides[stage];
        int to = (seat & -row) | ((seat + (distance & -strides[stage + 1])) & (row - 1));
        int twin = top[to];
        while (twin > 0 && entries[twin - 1] != entries[i]) {
          twin = below[twin - 1];
        }
        int from = layers[i];
        if (twin > 0) {
          layers[i] = layers[twin - 1];
          continue;
        }
        layers[i] = top[to] == 0 ? 0 : layers[top[to] - 1] + 1;
        if (layers[i] == MOST_LAYERS) {
          return false;
        }
        below[i] = top[to];
        top[to] = i + 1;
        if (stage == 0) {
          hops.accept(0, mask(entries[i] / period * strides[1] + moved, layers[i], 0), to);
        } else {
          hops.accept(
              stage,
              mask(moved / strides[stage], layers[i], from),
              (to & -row) | ((to + moved) & (row - 1)));
        }
      }
    }
    return true;
  }

  @Override
  public boolean possible() {
    return !whole.get().crowded;
  }

  private int[] masks(int stage) {
    return whole.get().masks.get(stage);
  }

  @Override
  public int operands() {
    return whole.get().masks.stream().mapToInt(stage -> stage.length).sum();
  }

  @Override
  public double usedOperands() {
    return sample.used;
  }

  @Override
  public int depth() {
    return strides.length - 1;
  }

  @Override
  public long babyRotations() {
    return Arrays.stream(sample.masks.get(0))
        .map(RoutedLookups::step)
        .filter(step -> step % strides[1] != 0)
        .distinct()
        .count();
  }

  @Override
  public double giantRotations() {
    return sample.rotations;
  }

  @Override
  public Wire read(CircuitBuilder circuit, List<Wire> pages, int firstOperand) {
    List<Wire> layers = List.of();
    for (int stage = 0, first = firstOperand; stage < depth(); first += masks(stage++).length) {
      layers = stage(circuit, stage, stage == 0 ? pages : layers, first);
    }
    return layers.get(0);
  }

  private List<Wire> stage(
      CircuitBuilder circuit, int stage, List<Wire> sources, int firstOperand) {
    int[] own = masks(stage);
    IntFunction<Wire> source =
        i ->
            stage == 0
                ? circuit.rotate(sources.get(step(own[i]) / strides[1]), step(own[i]) % strides[1])
                : sources.get(own[i] % MOST_LAYERS);
    Map<Integer, Map<Integer, List<Integer>>> byLayerAndRotation =
        IntStream.range(0, own.length)
            .boxed()
            .collect(
                Collectors.groupingBy(
                    i -> toLayer(own[i]),
                    TreeMap::new,
                    Collectors.groupingBy(i -> stage == 0 ? 0 : step(own[i]) * strides[stage])));
    List<Wire> layers = new ArrayList<>();
    for (Map<Integer, List<Integer>> layer : byLayerAndRotation.values()) {
      NavigableMap<Integer, Supplier<Wire>> parts = new TreeMap<>();
      layer.forEach(
          (rotation, used) ->
              parts.put(
                  rotation,
                  () ->
                      circuit.dot(
                          used.stream().map(source::apply).toList(),
                          used.stream().map(i -> firstOperand + i).toList())));
      layers.add(Lookups.rotatedSum(circuit, parts, 0, period));
    }
    return layers;
  }

  @Override
  public void masks(int[] cells, int firstOperand, Operands.Sink sink) {
    List<int[]> masks = whole.get().masks;
    int[] first = new int[depth()];
    Arrays.setAll(
        first, stage -> stage == 0 ? firstOperand : first[stage - 1] + masks.get(stage - 1).length);
    route(
        cells,
        (stage, mask, slot) ->
            sink.put(first[stage] + Arrays.binarySearch(masks.get(stage), mask), slot, 1));
  }
}
