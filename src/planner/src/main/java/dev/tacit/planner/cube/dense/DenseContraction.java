package dev.tacit.planner.cube.dense;

import com.google.common.base.Suppliers;
import dev.tacit.circuit.CircuitBuilder;
import dev.tacit.circuit.Wire;
import dev.tacit.planner.cube.CellBuckets;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Residues;
import dev.tacit.planner.cube.design.Design;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Operands;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.plan.Input;
import dev.tacit.protocol.plan.Strategy;
import dev.tacit.protocol.plan.Tabulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Contracts the cube, as a matrix from outer to inner points, with the client's vectors: a' M b.
 *
 * <p>The slots are a grid of {@code height} outer points by groups by {@code width} inner points,
 * so one plaintext is one tile of the matrix. The client lays each stretch of a and b over that
 * grid itself, and the tiles need no rotation. The stretches of b repeat along a row, so they
 * travel packed.
 */
final class DenseContraction implements Design {
  private final Cube cube;
  private final Ring ring;
  private final Bilinear form;
  private final Tiling tiling;
  private final int maxParts;
  private final Supplier<CellBuckets> blocks;
  private final Supplier<Integer> usedTiles;
  private final IntUnaryOperator outerPoint;
  private final IntUnaryOperator innerPoint;

  /** A grid of slots, and how many tiles and blocks of it cover the cube. */
  record Tiling(int height, int groups, int width, int rows, int columns, int blocks) {
    static Tiling of(Bilinear form, int allGroups, int slots, int height, int width) {
      int groups = Math.min(allGroups, slots / (height * width));
      return new Tiling(
          height,
          groups,
          width,
          Powers.cover(Tabulation.points(form.outer()), height),
          Powers.cover(Tabulation.points(form.inner()), width),
          Powers.cover(allGroups, groups));
    }

    /** Within the first row, and in powers of two, so that rotations can add up a group's slots. */
    Tiling inOneRow(Bilinear form, int allGroups, Ring ring) {
      int tall = Powers.atLeast(height);
      int wide = Math.min(Powers.atLeast(allGroups), ring.rowLength() / (tall * width));
      return new Tiling(
          tall,
          wide,
          width,
          Powers.cover(Tabulation.points(form.outer()), tall),
          columns,
          Powers.cover(allGroups, wide));
    }

    /** How many stretches of b one ciphertext can pack. */
    int parts(Ring ring, int maxParts) {
      return Math.max(1, Math.min(maxParts, ring.rowLength() / width));
    }
  }

  DenseContraction(Cube cube, Ring ring, Bilinear form, Tiling tiling, int maxParts) {
    this.cube = cube;
    this.ring = ring;
    this.form = form;
    this.tiling = tiling;
    this.maxParts = maxParts;
    this.usedTiles = Suppliers.memoize(this::countTiles);
    this.outerPoint = cube.positions(form.outer());
    this.innerPoint = cube.positions(form.inner());
    this.blocks =
        Suppliers.memoize(
            () ->
                new CellBuckets(
                    cube.cells(), tiling.blocks, cell -> cube.group(cell) / tiling.groups));
  }

  private DenseContraction(DenseContraction tiled, int maxParts) {
    this.cube = tiled.cube;
    this.ring = tiled.ring;
    this.form = tiled.form;
    this.tiling = tiled.tiling;
    this.maxParts = maxParts;
    this.usedTiles = tiled.usedTiles;
    this.outerPoint = tiled.outerPoint;
    this.innerPoint = tiled.innerPoint;
    this.blocks = tiled.blocks;
  }

  /**
   * The same tiles, which take a pass over the cells to count, with the inputs packed otherwise.
   */
  DenseContraction packed(int parts) {
    return new DenseContraction(this, parts);
  }

  @Override
  public Strategy strategy() {
    return Strategy.DENSE;
  }

  @Override
  public Ring ring() {
    return ring;
  }

  @Override
  public Layout layout() {
    return new Layout(cube.groups(), tiling.blocks, tiling.groups, tiling.width, List.of(), 1);
  }

  @Override
  public int chunksPerBlock() {
    return 1;
  }

  @Override
  public int span() {
    return tiling.height * tiling.groups * tiling.width;
  }

  /** The inner factor of each term, then any outer ones. */
  @Override
  public List<Tabulation> tabulations() {
    Stream<Tabulation> outer =
        form.outer().isEmpty()
            ? Stream.empty()
            : form.terms().stream().map(term -> new Tabulation(form.outer(), term.outer()));
    return Stream.concat(
            form.terms().stream().map(term -> new Tabulation(form.inner(), term.inner())), outer)
        .toList();
  }

  @Override
  public List<Wire> totals(CircuitBuilder circuit, int measures) {
    int terms = form.terms().size();
    List<Wire> inner =
        circuit.inputs(
            windows(0, tiling.columns, tiling.width, 1), tiling.parts(ring, maxParts), 0);
    List<Wire> outer =
        form.outer().isEmpty()
            ? List.of()
            : circuit.inputs(
                windows(terms, tiling.rows, tiling.height, tiling.groups * tiling.width), 1, 1);
    List<Wire> results = new ArrayList<>();
    for (int measure = 0; measure < measures; measure++) {
      List<Wire> pairs = new ArrayList<>();
      for (int row = 0; row < tiling.rows; row++) {
        int first = (measure * tiling.rows + row) * tiling.columns;
        for (int term = 0; term < terms; term++) {
          Wire contracted =
              circuit.dot(
                  inner.subList(term * tiling.columns, (term + 1) * tiling.columns),
                  IntStream.range(first, first + tiling.columns).boxed().toList());
          pairs.addAll(
              outer.isEmpty()
                  ? List.of(contracted)
                  : List.of(circuit.settle(contracted), outer.get(term * tiling.rows + row)));
        }
      }
      results.add(circuit.total(outer.isEmpty() ? pairs.get(0) : circuit.product(pairs)));
    }
    return results;
  }

  private List<Input.Window> windows(int firstTabulation, int stretches, int period, int run) {
    return IntStream.range(0, form.terms().size() * stretches)
        .mapToObj(
            i ->
                new Input.Window(
                    firstTabulation + i / stretches, i % stretches * period, period, run))
        .toList();
  }

  @Override
  public int operands(int measures) {
    return measures * tiling.rows * tiling.columns;
  }

  @Override
  public double usedOperands(int measures) {
    return (double) measures * usedTiles.get() / tiling.blocks;
  }

  @Override
  public double entries(int measures) {
    return (double) measures * cube.pricedCells() / tiling.blocks;
  }

  @Override
  public Consumer<Operands.Sink> chunk(
      int block, int index, List<Residues> measures, long modulus) {
    int[] cells = blocks.get().cells(block);
    int[] tiles = Arrays.stream(cells).parallel().map(this::tile).toArray();
    int[] slots = Arrays.stream(cells).parallel().map(this::slot).toArray();
    return sink -> {
      for (int measure = 0; measure < measures.size(); measure++) {
        Residues sums = measures.get(measure);
        int first = operands(measure);
        for (int i = 0; i < cells.length; i++) {
          sink.put(first + tiles[i], slots[i], sums.residue(cells[i], modulus));
        }
      }
    };
  }

  private int tile(int cell) {
    return outerPoint.applyAsInt(cell) / tiling.height * tiling.columns
        + innerPoint.applyAsInt(cell) / tiling.width;
  }

  private int slot(int cell) {
    return (outerPoint.applyAsInt(cell) % tiling.height * tiling.groups
                + cube.group(cell) % tiling.groups)
            * tiling.width
        + innerPoint.applyAsInt(cell) % tiling.width;
  }

  private int countTiles() {
    BitSet used = new BitSet();
    int all = tiling.blocks * operands(1);
    if (cube.capacity() != null) {
      return all;
    }
    int count = 0;
    // In a full cube the first few cells already meet every tile.
    for (int cell = 0; cell < cube.cells() && count < all; cell++) {
      int tile = cube.group(cell) / tiling.groups * operands(1) + tile(cell);
      count += used.get(tile) ? 0 : 1;
      used.set(tile);
    }
    return count;
  }
}
