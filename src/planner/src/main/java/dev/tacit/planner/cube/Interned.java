package dev.tacit.planner.cube;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.RowCodec;
import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column of cells while it is read: each cell holds the number of a distinct value. */
final class Interned {
  private final DataType type;
  private Map<@Nullable Object, Integer> numbers = new HashMap<>();
  private Numbering longs = new Numbering();

  /** By its number among the longs. */
  private int[] numberOfLong = new int[16];

  private final List<@Nullable Object> values = new ArrayList<>();
  private int[] cells = new int[16];
  private int size;

  Interned(DataType type) {
    this.type = type;
  }

  void append(@Nullable Object given) {
    Deadline.check(size);
    Object value = given instanceof BigDecimal number ? canonical(number) : given;
    Integer number = numbers.get(value);
    if (number == null) {
      number = values.size();
      numbers.put(value, number);
      values.add(value);
    }
    add(number);
  }

  /** Appends the value that a long stands for, and that comes in no other form. */
  void append(long key, LongFunction<Object> valueOf) {
    int known = longs.size();
    int own = longs.of(key);
    if (own == known) {
      if (own == numberOfLong.length) {
        numberOfLong = Arrays.copyOf(numberOfLong, 2 * own);
      }
      Object value = valueOf.apply(key);
      numberOfLong[own] = values.size();
      values.add(value instanceof BigDecimal number ? canonical(number) : value);
    }
    add(numberOfLong[own]);
  }

  private void add(int number) {
    if (size == cells.length) {
      cells = Arrays.copyOf(cells, 16 + size + size / 2);
    }
    cells[size++] = number;
  }

  /** Frees what only appending needs. Nothing may be appended afterwards. */
  void finish() {
    numbers = Map.of();
    longs = new Numbering();
    numberOfLong = new int[0];
    cells = cells();
  }

  /** Arithmetic in Java can spell one number in several ways. */
  private BigDecimal canonical(BigDecimal number) {
    return type.precision() > DataType.MAX_PRECISION
        ? number.stripTrailingZeros()
        : number.setScale(type.scale(), RoundingMode.UNNECESSARY);
  }

  DataType type() {
    return type;
  }

  List<@Nullable Object> distinct() {
    return values;
  }

  /** Whether the cells of each class agree on it. {@code members} has a cell of each. */
  boolean follows(int[] classes, int[] members) {
    return follows(cells(), classes, members);
  }

  static boolean follows(int[] cells, int[] classes, int[] members) {
    for (int cell = 0; cell < cells.length; cell++) {
      if (cells[cell] != cells[members[classes[cell]]]) {
        return false;
      }
    }
    return true;
  }

  /** Splits classes of cells by this column, and returns how many there then are. */
  int refine(int[] classes) {
    Numbering refined = new Numbering();
    for (int cell = 0; cell < size; cell++) {
      Deadline.check(cell);
      classes[cell] = refined.of((long) classes[cell] * values.size() + cells[cell]);
    }
    return refined.size();
  }

  /** Each cell's place among the distinct values, in that order. */
  int[] ranks(Comparator<@Nullable Object> order) {
    int[] ranks = ranks(values, order);
    return Arrays.stream(cells, 0, size).map(value -> ranks[value]).toArray();
  }

  /** Each value's place in that order. */
  static <T extends @Nullable Object> int[] ranks(List<T> values, Comparator<T> order) {
    List<Integer> sorted =
        IntStream.range(0, values.size())
            .boxed()
            .sorted(Deadline.checking((a, b) -> order.compare(values.get(a), values.get(b))))
            .toList();
    int[] ranks = new int[values.size()];
    IntStream.range(0, ranks.length).forEach(rank -> ranks[sorted.get(rank)] = rank);
    return ranks;
  }

  /** Each cell's value, as a row holds it. */
  IntFunction<byte[]> encoded() {
    List<byte[]> encoded =
        values.stream().peek(value -> Deadline.check()).map(RowCodec::encode).toList();
    return cell -> {
      Deadline.check(cell);
      return encoded.get(cells[cell]);
    };
  }

  /** It must not be changed. */
  int[] cells() {
    return size == cells.length ? cells : Arrays.copyOf(cells, size);
  }
}
