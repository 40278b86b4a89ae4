package dev.tacit.sdk.vault;

import dev.tacit.protocol.encrypted.CalendarShape;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Stripes;
import dev.tacit.protocol.table.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the values of a column in one chunk into its planes. */
public final class Planes {
  /** Bounds the plaintext that is held at once. */
  private static final int BATCH = 64;

  private Planes() {}

  /**
   * The encrypted planes, in the order of {@link ColumnShape}. Every value must have a code. Where
   * a column holds no NULL, a null is the missing value of a deleted row.
   */
  public static List<byte[]> encrypt(
      TableKey key,
      int depth,
      Coding coding,
      int chunk,
      int column,
      List<@Nullable Object> values) {
    int[] slots = shuffle(key).buckets(chunk);
    List<@Nullable Object> dealt = Arrays.asList(new Object[slots.length]);
    for (int row = 0; row < values.size(); row++) {
      dealt.set(slots[row], values.get(row));
    }
    ColumnShape shape = coding.shape();
    List<Supplier<int[]>> planes = plain(coding, dealt);
    List<byte[]> encrypted = new ArrayList<>();
    for (int first = 0; first < planes.size(); first += BATCH) {
      int end = Math.min(planes.size(), first + BATCH);
      encrypted.addAll(
          key.encryptPlanes(
              shape.level(depth),
              tags(shape, chunk, column, first, end),
              planes.subList(first, end).stream().map(Supplier::get).toList()));
    }
    return encrypted;
  }

  /** The same planes in the clear, with a slot for each value. */
  public static List<Supplier<int[]>> plain(Coding coding, List<@Nullable Object> values) {
    ColumnShape shape = coding.shape();
    CalendarShape calendar = shape.calendar();
    CalendarCoding times = calendar == null ? null : new CalendarCoding(coding, calendar.finest());
    @Nullable BigInteger[] codes = new BigInteger[values.size()];
    for (int row = 0; row < values.size(); row++) {
      Object value = values.get(row);
      codes[row] =
          value == null
              ? null
              : times != null ? times.codeOfStart(Values.ordinal(value)) : coding.code(value);
      if (codes[row] == null && value != null) {
        throw changed(shape);
      }
    }
    List<Supplier<int[]>> planes = new ArrayList<>();
    if (shape.column().nullable()) {
      planes.add(() -> slots(codes, code -> 1));
    }
    shape.words().forEach(word -> planes.add(() -> slots(codes, word::of)));
    for (ColumnShape.Slice digit : shape.digits()) {
      int[] digits = slots(codes, digit::of);
      IntStream.range(1, digit.radix()).forEach(v -> planes.add(() -> atLeast(digits, v)));
    }
    shape.limbs().stream()
        .limit(shape.limbPlanes())
        .forEach(limb -> planes.add(() -> slots(codes, limb::of)));
    return planes;
  }

  /** For a value that was not there when its column's coding was chosen. */
  public static TacitException changed(ColumnShape column) {
    return new TacitException(
        ErrorCode.BAD_FILE,
        "The values of column "
            + column.name()
            + " changed while they were read. Nothing was stored; run it again.");
  }

  /**
   * Deals a chunk's rows over its slots, so that those which match a query spread evenly over the
   * buckets of a sketch.
   */
  public static Stripes shuffle(TableKey key) {
    return new Stripes(key.id().hashCode(), 0, key.ring().slots());
  }

  static long[] tags(ColumnShape shape, int chunk, int column, int first, int end) {
    return IntStream.range(first, end)
        .mapToLong(plane -> shape.tag(chunk, column, plane))
        .toArray();
  }

  private static int[] slots(@Nullable BigInteger[] codes, ToIntFunction<BigInteger> slot) {
    int[] slots = new int[codes.length];
    for (int row = 0; row < slots.length; row++) {
      BigInteger code = codes[row];
      slots[row] = code == null ? 0 : slot.applyAsInt(code);
    }
    return slots;
  }

  private static int[] atLeast(int[] digits, int v) {
    int[] slots = new int[digits.length];
    Arrays.setAll(slots, row -> digits[row] >= v ? 1 : 0);
    return slots;
  }
}
