package dev.tacit.planner.cube.sparse;

import com.google.common.primitives.Ints;
import dev.tacit.planner.cube.CellBuckets;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.design.Pricing;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Tabulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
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

  /** More blocks let large groups take several slots, so that the others need fewer chunks. */
  private static final List<Double> SPREADS = List.of(1.0, 1.25, 1.5, 2.0);

  /** About the time of a block's share of the reply, in chunks. */
  private static final double BLOCK_COST = 0.5;

  private final Layout layout;
  private final int chunksPerBlock;
  private final int[] slot;
  private final CellBuckets chunks;
  private final Map<List<Object>, Lookups> lookups = new HashMap<>();

  private record Shape(int blocks, int columns, int chunks) {
    int total() {
      return blocks * chunks;
    }

    double cost() {
      return total() + (blocks - 1) * BLOCK_COST;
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
    long perBlock =
        cube.facts().stream()
            .mapToLong(fact -> Pricing.leastModuli(List.of(fact)) * ring.replyBytes())
            .sum();
    // Half of the limit is left for narrower moduli, and for the query's other steps.
    Shape shape = shape(seats, slots, Limits.REPLY_BYTES / 2 / Math.max(1, perBlock));
    List<Integer> widths =
        Ints.asList(widths(seats, (long) shape.chunks * (slots / shape.columns), shape.columns));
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
      Deadline.check(group);
      // A lane is one slot of one block, through all its chunks.
      int width = widths.get(group);
      int[] lanes = new int[groups.size(group) == 0 ? 0 : width * (slots / shape.columns)];
      for (int i = 0; i < lanes.length; i++) {
        int column = first + i % width;
        lanes[i] =
            column / shape.columns * slots + i / width * shape.columns + column % shape.columns;
      }
      FreeLanes free = byValue.isEmpty() ? null : new FreeLanes(lanes, period);
      int[] taken = new int[lanes.length];
      int next = 0;
      for (int cell : groups.cells(group)) {
        Deadline.check(cell);
        int lane =
            free == null ? next++ % lanes.length : free.nearest(wanted.applyAsInt(cell) % period);
        slot[cell] = lanes[lane] % slots;
        chunk[cell] = lanes[lane] / slots * chunksPerBlock + taken[lane]++;
        if (free != null && taken[lane] == chunksPerBlock) {
          free.removeLast();
        }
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

  /**
   * The lanes of a group that have a seat left, in the order of their positions within a period.
   */
  private static final class FreeLanes {
    private final long[] keys;
    private final BitSet free = new BitSet();
    private int last;

    FreeLanes(int[] lanes, int period) {
      keys = new long[lanes.length];
      Arrays.setAll(keys, i -> (long) (lanes[i] % period) << Integer.SIZE | i);
      Arrays.sort(keys);
      free.set(0, keys.length);
    }

    /** The last at or before a position, going round. */
    int nearest(int position) {
      int after = Arrays.binarySearch(keys, (long) (position + 1) << Integer.SIZE);
      last = free.previousSetBit((after < 0 ? -after - 1 : after) - 1);
      last = last < 0 ? free.length() - 1 : last;
      return (int) keys[last];
    }

    /** The one that {@link #nearest} gave. */
    void removeLast() {
      free.clear(last);
    }
  }

  private static Shape shape(long[] seats, int slots, long spreadBlocks) {
    List<Shape> shapes = new ArrayList<>();
    for (int columns = Powers.atLeast(seats.length); columns < slots; columns *= 2) {
      shapes.add(fit(seats, slots, 1, columns));
    }
    int least = Powers.cover(seats.length, slots);
    SPREADS.stream()
        .map(spread -> Powers.cover((long) (spread * seats.length), slots))
        .distinct()
        .filter(blocks -> blocks == least || blocks <= spreadBlocks)
        .forEach(blocks -> shapes.add(fit(seats, slots, blocks, slots)));
    double cheapest = shapes.stream().mapToDouble(Shape::cost).min().orElseThrow();
    return shapes.stream()
        .filter(shape -> shape.cost() <= cheapest * SLACK)
        .findFirst()
        .orElseThrow();
  }

  /** About the fewest chunks with which the groups fit the columns, each within one block. */
  private static Shape fit(long[] seats, int slots, int blocks, int columns) {
    int low = 1;
    int high = Math.max(1, Powers.cover(Arrays.stream(seats).max().orElse(0), slots / columns));
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (fits(seats, (long) middle * (slots / columns), blocks, columns)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    int used = Arrays.stream(widths(seats, (long) low * (slots / columns), columns)).sum();
    return new Shape(Powers.cover(used, columns), columns, low);
  }

  private static boolean fits(long[] seats, long perColumn, int blocks, int columns) {
    int[] widths = widths(seats, perColumn, columns);
    return Arrays.stream(widths).allMatch(width -> width <= columns)
        && Arrays.stream(widths).asLongStream().sum() <= (long) blocks * columns;
  }

  /**
   * A mask cancels within its block, so a group in two blocks would show two partial sums. Where
   * one would, the group before it takes the rest of the block.
   */
  private static int[] widths(long[] seats, long perColumn, int columns) {
    Deadline.check();
    int[] widths = new int[seats.length];
    int left = columns;
    for (int group = 0; group < seats.length; group++) {
      widths[group] = seats[group] <= perColumn ? 1 : Powers.cover(seats[group], perColumn);
      if (widths[group] > left && group > 0) {
        widths[group - 1] += Math.max(0, left);
        left = columns;
      }
      left -= widths[group];
    }
    return widths;
  }

  public Layout layout() {
    return layout;
  }

  int chunksPerBlock() {
    return chunksPerBlock;
  }

  int chunks() {
    return layout.blocks() * chunksPerBlock;
  }

  /** Whether a group has a choice of slots, for the most part. */
  boolean roomy(int slots) {
    return (long) layout.blocks() * slots >= 2L * layout.groups();
  }

  /** The lookups on these seats take passes over the cells, and many designs share them. */
  Lookups remembered(List<Object> key, Supplier<Lookups> make) {
    return lookups.computeIfAbsent(key, absent -> make.get());
  }

  public int slot(int cell) {
    return slot[cell];
  }

  public int[] cells(int block, int index) {
    return chunks.cells(block * chunksPerBlock + index);
  }
}
