package dev.tacit.planner.cube;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One exact number for each cell, as an integer over a common power of ten. */
public final class Sums implements Residues {
  /** About 300 digits. The bound on a sum is a double, and must stay finite. */
  private static final int MAX_BITS = 1000;

  private long[] narrow = new long[16];
  // Only the cells that do not fit a long, and null until there is one.
  private @Nullable BigInteger @Nullable [] wide;
  private int size;
  private int scale;

  Sums(int scale) {
    this.scale = scale;
  }

  static Sums of(int cells, IntFunction<BigInteger> value) {
    Sums sums = new Sums(0);
    for (int cell = 0; cell < cells; cell++) {
      sums.append(new BigDecimal(value.apply(cell)));
    }
    return sums;
  }

  /** Of so many units of that decimal place. */
  public static Sums ofUnits(int scale, Stream<BigInteger> units) {
    Sums sums = new Sums(scale);
    units.forEach(
        value -> {
          sums.appendUnscaled(0);
          sums.set(sums.size - 1, value);
        });
    return sums;
  }

  /** Appends so many units of the last decimal place. */
  void appendUnscaled(long units) {
    Deadline.check(size);
    if (size == narrow.length) {
      narrow = Arrays.copyOf(narrow, 16 + size + size / 2);
      wide = wide == null ? null : Arrays.copyOf(wide, narrow.length);
    }
    narrow[size++] = units;
  }

  /** Frees the room for more cells. */
  void trim() {
    narrow = Arrays.copyOf(narrow, size);
    wide = wide == null ? null : Arrays.copyOf(wide, size);
  }

  void append(BigDecimal value) {
    if (value.scale() > scale) {
      BigInteger factor = BigInteger.TEN.pow(value.scale() - scale);
      for (int cell = 0; cell < size; cell++) {
        set(cell, get(cell).multiply(factor));
      }
      scale = value.scale();
    }
    BigDecimal whole = value.movePointRight(scale);
    if (whole.precision() <= DuckDbWriter.NARROW_DIGITS) {
      appendUnscaled(whole.longValue());
    } else {
      appendUnscaled(0);
      set(size - 1, whole.toBigInteger());
    }
  }

  private void set(int cell, BigInteger value) {
    if (value.bitLength() > MAX_BITS) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "An exact sum spans over 300 digits, from its largest term down to its last decimal"
              + " place. Round the terms, as in SUM(CAST(x AS DECIMAL(38,20))).");
    }
    if (value.bitLength() < Long.SIZE) {
      narrow[cell] = value.longValue();
      if (wide != null) {
        wide[cell] = null;
      }
    } else {
      wide = wide == null ? new BigInteger[narrow.length] : wide;
      wide[cell] = value;
    }
  }

  /** The low 64 bits of a cell's integer, once it is shifted right. */
  public long shifted(int cell, int bits) {
    BigInteger large = wide == null ? null : wide[cell];
    return large == null
        ? narrow[cell] >> Math.min(bits, Long.SIZE - 1)
        : large.shiftRight(bits).longValue();
  }

  /** The bits that every cell's integer fits, with its sign. */
  public int width() {
    return 1 + IntStream.range(0, size).map(cell -> get(cell).bitLength()).max().orElse(0);
  }

  /** The sums of classes of cells. A negative class is left out. */
  Sums byClass(int[] classes, int count) {
    Sums sums = new Sums(scale);
    IntStream.range(0, count).forEach(sum -> sums.appendUnscaled(0));
    for (int cell = 0; cell < size; cell++) {
      if (classes[cell] >= 0) {
        sums.set(classes[cell], sums.get(classes[cell]).add(get(cell)));
      }
    }
    return sums;
  }

  BigInteger get(int cell) {
    BigInteger large = wide == null ? null : wide[cell];
    return large == null ? BigInteger.valueOf(narrow[cell]) : large;
  }

  @Override
  public long residue(int cell, long modulus) {
    BigInteger large = wide == null ? null : wide[cell];
    if (large != null) {
      return large.mod(BigInteger.valueOf(modulus)).longValue();
    }
    long value = narrow[cell];
    // Most are small, and a division costs more than all else that seats them.
    return value >= 0 && value < modulus ? value : Math.floorMod(value, modulus);
  }

  double magnitude(int cell) {
    BigInteger large = wide == null ? null : wide[cell];
    return Math.abs(large == null ? (double) narrow[cell] : large.doubleValue());
  }

  @Override
  public int scale() {
    return scale;
  }

  /** A bound on the magnitude of any group's sum over any of its cells. */
  public double bound(int[] group, int groups) {
    return bound(this::magnitude, group, groups);
  }

  static double bound(IntToDoubleFunction magnitude, int[] group, int groups) {
    double[] totals = new double[groups];
    for (int cell = 0; cell < group.length; cell++) {
      totals[group[cell]] += magnitude.applyAsDouble(cell);
    }
    // The margin covers the rounding of as many additions as a cube can have cells.
    return Arrays.stream(totals).max().orElse(0) * (1 + 1e-6);
  }

  @Override
  public long bytes() {
    return narrow.length * (wide == null ? 8L : 80L);
  }
}
