package dev.tacit.planner.cube.sparse;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Cube;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.plan.Tabulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * HADES's elementwise mapping on one axis: each cell gets its own entry of an encrypted table.
 *
 * <p>The table repeats along the row, so its rotation by j puts entry s + j in slot s, and a mask
 * (diagonal j) keeps the slots that want that entry. The first rotations are made once per query
 * and serve every chunk; the rest are applied to sums, baby-step giant-step. The masks depend on
 * the cells alone, so every table on the axis shares them. A table longer than a row comes in
 * pages.
 */
final class Lookups {
  private final Supplier<IntUnaryOperator> positions;
  private final Ring ring;
  private final Seating seating;
  private final Kind kind;
  private final int period;
  private final int babySteps;
  private final int firstOperand;
  // Of page * period + j, in order.
  private final int[] diagonals;

  /** What a cell reads. A digit has one axis, and a table without axes has one entry. */
  record Kind(List<Axis> axes, Reading reading) {
    int entries() {
      return reading == Reading.WHOLE ? (int) Tabulation.points(axes) : axes.get(0).radix();
    }
  }

  /** Which entries a cell adds up. A NULL digit reads none. */
  enum Reading {
    WHOLE,
    DIGIT,
    /** Those after its own: on a table that marks one digit, whether it is below that digit. */
    LATER_DIGITS
  }

  Lookups(Cube cube, Ring ring, Seating seating, Kind kind, int maxBabySteps, int firstOperand) {
    this.positions = Suppliers.memoize(() -> cube.positions(kind.axes));
    this.ring = ring;
    this.seating = seating;
    this.kind = kind;
    this.period = period(kind.entries(), ring);
    this.firstOperand = firstOperand;
    double chunks = (double) seating.layout().blocks() * seating.chunksPerBlock();
    this.babySteps =
        Math.min(Math.min(period, maxBabySteps), Powers.atLeast((int) Math.sqrt(period * chunks)));
    if (kind.reading == Reading.WHOLE && cube.capacity() != null) {
      this.diagonals = everyDiagonal();
    } else if (kind.reading == Reading.WHOLE) {
      IntUnaryOperator position = positions.get();
      BitSet used = new BitSet();
      used.set(0);
      for (int cell = 0; cell < cube.cells(); cell++) {
        Deadline.check(cell);
        used.set(diagonal(position.applyAsInt(cell), seating.slot(cell)));
      }
      this.diagonals = used.stream().toArray();
    } else {
      this.diagonals = IntStream.range(0, period).toArray();
    }
  }

  /**
   * For masks that are stored encrypted. All of them are, whatever the cells, and none needs a
   * giant step.
   */
  Lookups(Cube cube, Ring ring, Seating seating, List<Axis> axes, int firstOperand) {
    this.positions = Suppliers.memoize(() -> cube.positions(axes));
    this.ring = ring;
    this.seating = seating;
    this.kind = new Kind(axes, Reading.WHOLE);
    this.period = period(kind.entries(), ring);
    this.firstOperand = firstOperand;
    this.babySteps = period;
    this.diagonals = everyDiagonal();
  }

  private int[] everyDiagonal() {
    return IntStream.range(0, Powers.cover(kind.entries(), period) * period).toArray();
  }

  static int period(int entries, Ring ring) {
    return Math.min(ring.rowLength(), Powers.atLeast(entries));
  }

  int operands() {
    return diagonals.length;
  }

  /** Those of one table, for the whole query. */
  long babyRotations() {
    return Arrays.stream(diagonals).map(diagonal -> diagonal % babySteps).distinct().count() - 1;
  }

  /** Those of one reading of a table, in each chunk. */
  long giantRotations() {
    return Arrays.stream(diagonals).map(this::giantStep).distinct().count() - 1;
  }

  /** The windows that the client must send for a table: one for each page. */
  List<Input.Window> windows(int tabulation) {
    return IntStream.range(0, Powers.cover(kind.entries(), period))
        .mapToObj(page -> new Input.Window(tabulation, page * period, period, 1))
        .toList();
  }

  /** {@code offset} is added to the number of each operand. */
  Wire read(CircuitBuilder circuit, List<Wire> pages, int offset) {
    NavigableMap<Integer, List<Integer>> byGiantStep = new TreeMap<>();
    for (int i = 0; i < diagonals.length; i++) {
      byGiantStep.computeIfAbsent(giantStep(diagonals[i]), step -> new ArrayList<>()).add(i);
    }
    return gather(
        circuit,
        used ->
            circuit.dot(
                used.stream()
                    .map(
                        i ->
                            circuit.rotate(
                                pages.get(diagonals[i] / period), diagonals[i] % babySteps))
                    .toList(),
                used.stream().map(i -> offset + firstOperand + i).toList()),
        byGiantStep,
        0,
        period);
  }

  /**
   * The sum over giant steps in [from, from + span), each rotated by its distance from {@code
   * from}.
   */
  private Wire gather(
      CircuitBuilder circuit,
      Function<List<Integer>, Wire> masked,
      NavigableMap<Integer, List<Integer>> steps,
      int from,
      int span) {
    if (span == babySteps) {
      return masked.apply(requireNonNull(steps.get(from)));
    }
    int half = span / 2;
    return Stream.of(0, half)
        .filter(offset -> !steps.subMap(from + offset, from + offset + half).isEmpty())
        .map(offset -> circuit.rotate(gather(circuit, masked, steps, from + offset, half), offset))
        .reduce(circuit::add)
        .orElseThrow();
  }

  /** Puts the masks of the given cells. */
  void masks(int[] cells, Operands.Sink sink) {
    IntUnaryOperator position = positions.get();
    int row = ring.rowLength();
    boolean later = kind.reading == Reading.LATER_DIGITS;
    for (int cell : cells) {
      int slot = seating.slot(cell);
      int own = position.applyAsInt(cell);
      for (int entry = later ? own + 1 : own;
          entry < kind.entries() && (later || entry == own);
          entry++) {
        int diagonal = diagonal(entry, slot);
        int operand =
            kind.reading == Reading.WHOLE ? Arrays.binarySearch(diagonals, diagonal) : diagonal;
        // The giant step rotates after the mask, so the mask sits that much further on.
        sink.put(firstOperand + operand, slot / row * row + (slot + giantStep(diagonal)) % row, 1);
      }
    }
  }

  private int diagonal(int entry, int slot) {
    return entry / period * period + Math.floorMod(entry - slot, period);
  }

  private int giantStep(int diagonal) {
    return diagonal % period / babySteps * babySteps;
  }
}
