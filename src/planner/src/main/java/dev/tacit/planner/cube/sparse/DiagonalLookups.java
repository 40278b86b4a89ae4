package dev.tacit.planner.cube.sparse;

import com.google.common.base.Suppliers;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.sparse.Lookups.Reading;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.table.DataType.Kind;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * HADES's elementwise mapping on one axis: each cell gets its own entry of an encrypted table.
 *
 * <p>The table repeats along the row, so its rotation by j puts entry s + j in slot s, and a mask
 * (diagonal j) keeps the slots that want that entry. The first rotations are made once per query
 * and serve every chunk; the rest are applied to sums, baby-step giant-step. The masks depend on
 * the cells alone, so every table on the axis shares them. A table longer than a row comes in
 * pages.
 */
final class DiagonalLookups implements Lookups {
  private final Supplier<IntUnaryOperator> positions;
  private final Ring ring;
  private final Seating seating;
  private final Kind kind;
  private final int period;
  private final int babySteps;
  private final double cellsPerChunk;
  // Of page * period + j, in order.
  private final int[] diagonals;

  DiagonalLookups(Cube cube, Ring ring, Seating seating, Kind kind, int maxBabySteps) {
    this.positions = Suppliers.memoize(() -> cube.positions(kind.axes()));
    this.ring = ring;
    this.seating = seating;
    this.kind = kind;
    this.period = Lookups.period(kind.entries(), ring);
    double chunks = seating.chunks();
    this.cellsPerChunk =
        cube.capacity() != null || kind.reading() != Reading.WHOLE
            ? Double.MAX_VALUE
            : cube.cells() / chunks;
    this.babySteps =
        Math.min(Math.min(period, maxBabySteps), Powers.atLeast((int) Math.sqrt(period * chunks)));
    if (kind.reading() == Reading.WHOLE && cube.capacity() != null) {
      this.diagonals = everyDiagonal();
    } else if (kind.reading() == Reading.WHOLE) {
      IntUnaryOperator position = positions.get();
      BitSet used = new BitSet();
      used.set(0);
      int unused = Powers.cover(kind.entries(), period) * period - 1;
      // On a short axis the first few cells already meet every diagonal.
      for (int cell = 0; cell < cube.cells() && unused > 0; cell++) {
        Deadline.check(cell);
        int diagonal = diagonal(position.applyAsInt(cell), seating.slot(cell));
        if (!used.get(diagonal)) {
          used.set(diagonal);
          unused--;
        }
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
  DiagonalLookups(Cube cube, Ring ring, Seating seating, List<Axis> axes) {
    this.positions = Suppliers.memoize(() -> cube.positions(axes));
    this.ring = ring;
    this.seating = seating;
    this.kind = new Kind(axes, Reading.WHOLE);
    this.period = Lookups.period(kind.entries(), ring);
    this.cellsPerChunk = Double.MAX_VALUE;
    this.babySteps = period;
    this.diagonals = everyDiagonal();
  }

  private int[] everyDiagonal() {
    return IntStream.range(0, Powers.cover(kind.entries(), period) * period).toArray();
  }

  @Override
  public int operands() {
    return diagonals.length;
  }

  @Override
  public double usedOperands() {
    return Math.min(diagonals.length, cellsPerChunk);
  }

  @Override
  public int depth() {
    return 1;
  }

  @Override
  public long babyRotations() {
    return (long) count(diagonal -> diagonal / period * babySteps + diagonal % babySteps)
        - Powers.cover(kind.entries(), period);
  }

  @Override
  public double giantRotations() {
    return count(this::giantStep) - 1;
  }

  private int count(IntUnaryOperator step) {
    return Arrays.stream(diagonals)
        .map(step)
        .collect(BitSet::new, BitSet::set, BitSet::or)
        .cardinality();
  }

  @Override
  public Wire read(CircuitBuilder circuit, List<Wire> pages, int firstOperand) {
    NavigableMap<Integer, Supplier<Wire>> parts = new TreeMap<>();
    IntStream.range(0, diagonals.length)
        .boxed()
        .collect(Collectors.groupingBy(i -> giantStep(diagonals[i])))
        .forEach(
            (step, used) ->
                parts.put(
                    step,
                    () ->
                        circuit.dot(
                            used.stream()
                                .map(
                                    i ->
                                        circuit.rotate(
                                            pages.get(diagonals[i] / period),
                                            diagonals[i] % babySteps))
                                .toList(),
                            used.stream().map(i -> firstOperand + i).toList())));
    return Lookups.rotatedSum(circuit, parts, 0, period);
  }

  @Override
  public void masks(int[] cells, int firstOperand, Operands.Sink sink) {
    int entries = kind.entries();
    boolean every = diagonals[diagonals.length - 1] == diagonals.length - 1;
    IntUnaryOperator position = positions.get();
    int row = ring.rowLength();
    boolean later = kind.reading() == Reading.LATER_DIGITS;
    for (int cell : cells) {
      int slot = seating.slot(cell);
      int own = position.applyAsInt(cell);
      for (int entry = later ? own + 1 : own; entry < entries && (later || entry == own); entry++) {
        int diagonal = diagonal(entry, slot);
        int operand = every ? diagonal : Arrays.binarySearch(diagonals, diagonal);
        // The giant step rotates after the mask, so the mask sits that much further on.
        sink.put(
            firstOperand + operand, (slot & -row) | ((slot + giantStep(diagonal)) & (row - 1)), 1);
      }
    }
  }

  private int diagonal(int entry, int slot) {
    return (entry & -period) | ((entry - slot) & (period - 1));
  }

  private int giantStep(int diagonal) {
    return diagonal & (period - 1) & -babySteps;
  }
}
