package dev.tacit.planner.cube.sparse;

import com.google.common.primitives.Ints;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.design.CellBuckets;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Tabulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Gives each cell of a sparse scan a chunk and a slot. A slot serves one group in every chunk of
 * its block, so chunks simply add up; a large group owns more slots.
 */
public final class Seating {
  /**
   * Fewer columns are worth this many times the chunks: they hide group sizes and let replies fold.
   */
  private static final double SLACK = 1.15;

  /** Seating by value leaves seats free, or the last cells would land far from their values. */
  private static final double ROOM_BY_VALUE = 1.25;

  private final Layout layout;
  private final int chunksPerBlock;
  private final int[] slot;
  private final CellBuckets chunks;

  private record Shape(int blocks, int columns, int chunks) {
    int total() {
      return blocks * chunks;
    }
  }

  /**
   * If there are {@code byValue} axes, a cell sits at or just before the slot of its point on them.
   */
  Seating(Cube cube, Ring ring, List<Axis> byValue) {
    int slots = ring.slots();
    int points = (int) Tabulation.points(byValue);
    int period = Lookups.period(points, ring);
    double room = byValue.isEmpty() ? 1 : ROOM_BY_VALUE * Math.max(1, (double) period / points);
    CellBuckets groups = new CellBuckets(cube.cells(), cube.groups(), cube::group);
    long[] seats =
        IntStream.range(0, cube.groups()).mapToLong(g -> (long) (groups.size(g) * room)).toArray();
    Shape shape = shape(seats, slots);
    List<Integer> widths =
        widths(seats, (long) shape.chunks * (slots / shape.columns)).boxed().toList();
    layout =
        new Layout(
            cube.groups(),
            shape.blocks,
            shape.columns,
            1,
            widths.stream().allMatch(width -> width == 1) ? List.of() : widths,
            1);
    chunksPerBlock = shape.chunks;
    slot = new int[cube.cells()];

    int[] chunk = new int[cube.cells()];
    IntUnaryOperator wanted = cube.positions(byValue);
    for (int group = 0, first = 0; group < cube.groups(); first += widths.get(group++)) {
      Deadline.check();
      // A lane is one slot of one block, through all its chunks.
      NavigableSet<Long> free = new TreeSet<>();
      int width = widths.get(group);
      int[] lanes = new int[groups.size(group) == 0 ? 0 : width * (slots / shape.columns)];
      for (int i = 0; i < lanes.length; i++) {
        int column = first + i % width;
        lanes[i] =
            column / shape.columns * slots + i / width * shape.columns + column % shape.columns;
        if (!byValue.isEmpty()) {
          free.add((long) (lanes[i] % period) << Integer.SIZE | i);
        }
      }
      int[] taken = new int[lanes.length];
      int next = 0;
      for (int cell : groups.cells(group)) {
        Deadline.check(cell);
        int lane =
            byValue.isEmpty()
                ? next++ % lanes.length
                : nearest(free, wanted.applyAsInt(cell) % period, taken);
        slot[cell] = lanes[lane] % slots;
        chunk[cell] = lanes[lane] / slots * chunksPerBlock + taken[lane]++;
      }
    }
    chunks = new CellBuckets(cube.cells(), shape.total(), cell -> chunk[cell]);
  }

  /** One chunk to a block, with cell i in seat {@code seats[i]}, counted on through the blocks. */
  Seating(Layout layout, int[] seats, int slots) {
    this.layout = layout;
    chunksPerBlock = 1;
    slot = Arrays.stream(seats).map(seat -> seat % slots).toArray();
    chunks = new CellBuckets(seats.length, layout.blocks(), cell -> seats[cell] / slots);
  }

  /**
   * For a shape that must not follow the groups' sizes. Each group takes as many slots as it needs,
   * so the blocks must have one for each group, and one more for each {@code chunksPerBlock} cells.
   */
  public Seating(Cube cube, int slots, int blocks, int chunksPerBlock) {
    this.chunksPerBlock = chunksPerBlock;
    int[] place = new int[cube.cells()];
    int[] sizes = new int[cube.groups()];
    Arrays.setAll(place, cell -> sizes[cube.group(cell)]++);
    List<Integer> widths =
        Ints.asList(Arrays.stream(sizes).map(size -> Powers.cover(size, chunksPerBlock)).toArray());
    int[] first = new int[cube.groups()];
    Arrays.setAll(first, group -> group == 0 ? 0 : first[group - 1] + widths.get(group - 1));
    IntUnaryOperator lane = cell -> first[cube.group(cell)] + place[cell] / chunksPerBlock;
    layout = new Layout(cube.groups(), blocks, slots, 1, widths, 1);
    slot = IntStream.range(0, place.length).map(cell -> lane.applyAsInt(cell) % slots).toArray();
    chunks =
        new CellBuckets(
            place.length,
            blocks * chunksPerBlock,
            cell -> lane.applyAsInt(cell) / slots * chunksPerBlock + place[cell] % chunksPerBlock);
  }

  /** Each group has one column, and only the first row is used, so that rotations can add it up. */
  public Seating(Cube cube, Ring ring, int columns, int leastChunks) {
    int perChunk = ring.rowLength() / columns;
    int[] place = new int[cube.cells()];
    int[] sizes = new int[cube.groups()];
    Arrays.setAll(place, cell -> sizes[cube.group(cell)]++);
    layout =
        new Layout(cube.groups(), Powers.cover(cube.groups(), columns), columns, 1, List.of(), 1);
    chunksPerBlock =
        Math.max(leastChunks, Powers.cover(Arrays.stream(sizes).max().orElse(0), perChunk));
    slot =
        IntStream.range(0, place.length)
            .map(cell -> place[cell] % perChunk * columns + cube.group(cell) % columns)
            .toArray();
    chunks =
        new CellBuckets(
            place.length,
            layout.blocks() * chunksPerBlock,
            cell -> cube.group(cell) / columns * chunksPerBlock + place[cell] / perChunk);
  }

  private int nearest(NavigableSet<Long> free, int position, int[] taken) {
    Long before = free.lower((long) (position + 1) << Integer.SIZE);
    long key = before == null ? free.last() : before;
    if (taken[(int) key] + 1 == chunksPerBlock) {
      free.remove(key);
    }
    return (int) key;
  }

  private static Shape shape(long[] seats, int slots) {
    List<Shape> shapes = new ArrayList<>();
    for (int columns = Powers.atLeast(seats.length); columns < slots; columns *= 2) {
      shapes.add(fit(seats, slots, 1, columns));
    }
    shapes.add(fit(seats, slots, Powers.cover(seats.length, slots), slots));
    shapes.add(fit(seats, slots, Powers.cover(2L * seats.length, slots), slots));
    int fewest = shapes.stream().mapToInt(Shape::total).min().orElseThrow();
    return shapes.stream()
        .filter(shape -> shape.total() <= fewest * SLACK)
        .findFirst()
        .orElseThrow();
  }

  /** About the fewest chunks with which the groups fit the columns, each within one block. */
  private static Shape fit(long[] seats, int slots, int blocks, int columns) {
    int low = 1;
    int high = Math.max(1, Powers.cover(Arrays.stream(seats).max().orElse(0), slots / columns));
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (widths(seats, (long) middle * (slots / columns)).asLongStream().sum()
          <= (long) blocks * columns) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    // A mask cancels within its block, so a group in two blocks would show two partial sums.
    while (straddles(widths(seats, (long) low * (slots / columns)).toArray(), columns)) {
      low += 1 + low / 8;
    }
    return new Shape(blocks, columns, low);
  }

  private static boolean straddles(int[] widths, int columns) {
    int first = 0;
    for (int width : widths) {
      if (first % columns + width > columns) {
        return true;
      }
      first += width;
    }
    return false;
  }

  private static IntStream widths(long[] seats, long perColumn) {
    Deadline.check();
    return Arrays.stream(seats).mapToInt(count -> Math.max(1, Powers.cover(count, perColumn)));
  }

  public Layout layout() {
    return layout;
  }

  int chunksPerBlock() {
    return chunksPerBlock;
  }

  public int slot(int cell) {
    return slot[cell];
  }

  public int[] cells(int block, int index) {
    return chunks.cells(block * chunksPerBlock + index);
  }
}
