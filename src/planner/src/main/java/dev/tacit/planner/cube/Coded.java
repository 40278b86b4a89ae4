package dev.tacit.planner.cube;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Axis;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column of cells with its domain. */
public final class Coded {
  private final Domain domain;
  private final int[] cells;
  private final List<@Nullable BigInteger> codes;

  /** Each cell holds a position in {@code codes}, where NULL has no code. */
  Coded(Domain domain, int[] cells, List<@Nullable BigInteger> codes) {
    this.domain = domain;
    this.cells = cells;
    this.codes = codes;
  }

  /** A column of numbers from 0 up to {@code size}. */
  public static Coded numbers(LongStream cells, long size) {
    Interned numbers = new Interned(DataType.BIGINT);
    cells.forEach(number -> numbers.append(BigInteger.valueOf(number)));
    return new Coded(
        Domain.Range.ofCodes(size),
        numbers.cells(),
        numbers.distinct().stream().map(BigInteger.class::cast).toList());
  }

  /** A column with those codes, of which the domain's size stands for NULL. */
  public static Coded of(Domain domain, Stream<BigInteger> cells) {
    Interned codes = new Interned(DataType.BIGINT);
    cells.forEach(code -> codes.append(code.equals(domain.size()) ? null : code));
    return new Coded(
        domain, codes.cells(), codes.distinct().stream().map(BigInteger.class::cast).toList());
  }

  public Domain domain() {
    return domain;
  }

  /** Each cell's position on an axis of this column. */
  public IntUnaryOperator positions(Axis axis) {
    Deadline.check();
    int[] byValue = codes.stream().mapToInt(axis::position).toArray();
    return cell -> byValue[cells[cell]];
  }

  /** The same codes in a domain with room for that many, of which NULL takes the last. */
  public Coded padded(BigInteger extent) {
    return new Coded(
        new Domain.Range(
            DataType.BIGINT,
            BigDecimal.ZERO,
            BigDecimal.ONE,
            extent.subtract(BigInteger.ONE),
            true),
        cells,
        codes);
  }

  public @Nullable BigInteger code(int cell) {
    return codes.get(cells[cell]);
  }

  /** A number that cells share just when they have the same value. */
  int identity(int cell) {
    return cells[cell];
  }

  /** A number that cells share just when no secret can tell their values apart. */
  IntUnaryOperator codeNumbers() {
    Map<@Nullable BigInteger, Integer> numbers = new HashMap<>();
    int[] byValue =
        codes.stream()
            .mapToInt(code -> numbers.computeIfAbsent(code, absent -> numbers.size()))
            .toArray();
    return cell -> byValue[cells[cell]];
  }

  /** By {@link #identity}, the place of its code in their order. */
  int[] ranks() {
    return Interned.<@Nullable BigInteger>ranks(
        codes, Comparator.nullsLast(Comparator.naturalOrder()));
  }

  /** Whether the cells of each class agree on it. {@code members} has a cell of each. */
  boolean follows(int[] classes, int[] members) {
    return Interned.follows(cells, classes, members);
  }

  /** More than any {@link #identity}. */
  int identities() {
    return codes.size();
  }

  Coded select(int[] kept) {
    Deadline.check();
    return new Coded(domain, Arrays.stream(kept).map(cell -> cells[cell]).toArray(), codes);
  }

  long bytes() {
    return 4L * cells.length + 150L * codes.size();
  }
}
