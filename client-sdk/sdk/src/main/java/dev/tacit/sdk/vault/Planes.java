package dev.tacit.sdk.vault;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Stripes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the values of a column in one chunk into its planes, and back. */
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
    ColumnShape shape = coding.shape();
    int[] slots = slotsOfRows(key, chunk);
    @Nullable BigInteger[] codes = new BigInteger[slots.length];
    for (int row = 0; row < values.size(); row++) {
      Object value = values.get(row);
      codes[slots[row]] = value == null ? null : coding.code(value);
      if (codes[slots[row]] == null && value != null) {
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
        .filter(limb -> limb.plane() >= shape.readablePlanes())
        .forEach(limb -> planes.add(() -> slots(codes, limb::of)));
    List<byte[]> encrypted = new ArrayList<>();
    for (int first = 0; first < planes.size(); first += BATCH) {
      int end = Math.min(planes.size(), first + BATCH);
      encrypted.addAll(
          key.encryptPlanes(
              depth,
              tags(shape, chunk, column, first, end),
              planes.subList(first, end).stream().map(Supplier::get).toList()));
    }
    return encrypted;
  }

  /** For a value that was not there when its column's coding was chosen. */
  public static TacitException changed(ColumnShape column) {
    return new TacitException(
        ErrorCode.BAD_FILE,
        "The values of column "
            + column.name()
            + " changed while they were read. Nothing was stored; run it again.");
  }

  /** The id of the blob of those planes: a digest of the part that the owner can fetch again. */
  public static String id(Ring ring, ColumnShape shape, List<byte[]> planes) {
    return Seal.digest(
        planes.stream()
            .limit(shape.readablePlanes())
            .map(plane -> Arrays.copyOf(plane, (int) ring.planeBytes(0)))
            .toList());
  }

  static List<@Nullable Object> decrypt(
      TableKey key, Coding coding, int chunk, int column, int rows, List<byte[]> readable) {
    ColumnShape shape = coding.shape();
    List<long[]> planes =
        key.decryptPlanes(tags(shape, chunk, column, 0, readable.size()), readable);
    int[] slots = slotsOfRows(key, chunk);
    List<@Nullable Object> values = new ArrayList<>(rows);
    for (int row = 0; row < rows; row++) {
      int slot = slots[row];
      BigInteger code = shape.code(plane -> planes.get(plane)[slot]);
      // A row that never had a value, as in padding or a refused insert, may have any code.
      boolean stored =
          code != null && code.compareTo(coding.first()) >= 0 && code.compareTo(coding.end()) < 0;
      values.add(code != null && stored ? coding.value(code) : null);
    }
    return values;
  }

  /** Shuffled, so that the rows which match a query spread evenly over the buckets of a sketch. */
  private static int[] slotsOfRows(TableKey key, int chunk) {
    return new Stripes(key.id().hashCode(), 0, key.ring().slots()).buckets(chunk);
  }

  private static long[] tags(ColumnShape shape, int chunk, int column, int first, int end) {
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
