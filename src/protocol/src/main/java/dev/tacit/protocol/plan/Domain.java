package dev.tacit.protocol.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers the values of a column from 0. NULL has no code. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "form")
public sealed interface Domain {
  DataType type();

  BigInteger size();

  boolean nullable();

  /** The code of a value, or null if the domain does not have it. */
  @Nullable BigInteger code(Object value);

  /** A domain whose codes keep the order of its values, and give them back. */
  sealed interface Ordered extends Domain {
    Object value(BigInteger code);

    /** How many values are below the bound, or equal to it if {@code inclusive}. */
    BigInteger rank(Object bound, boolean inclusive);

    @Override
    default @Nullable BigInteger code(Object value) {
      BigInteger below = rank(value, false);
      return below.equals(rank(value, true)) ? null : below;
    }

    /** The codes that a group key needs: NULL takes the one after the last value. */
    default BigInteger extent() {
      return nullable() ? size().add(BigInteger.ONE) : size();
    }
  }

  /** Evenly spaced values, given by their {@link Values#ordinal}. */
  record Range(DataType type, BigDecimal min, BigDecimal step, BigInteger size, boolean nullable)
      implements Ordered {
    /** The numbers from 0, each its own code. */
    public static Range ofCodes(long size) {
      return new Range(
          DataType.BIGINT, BigDecimal.ZERO, BigDecimal.ONE, BigInteger.valueOf(size), false);
    }

    @Override
    public Object value(BigInteger code) {
      return Values.fromOrdinal(min.add(step.multiply(new BigDecimal(code))), type);
    }

    @Override
    public BigInteger rank(Object bound, boolean inclusive) {
      BigDecimal steps =
          Values.ordinal(bound)
              .subtract(min)
              .divide(step, 0, inclusive ? RoundingMode.FLOOR : RoundingMode.CEILING);
      return steps
          .toBigInteger()
          .add(inclusive ? BigInteger.ONE : BigInteger.ZERO)
          .max(BigInteger.ZERO)
          .min(size);
    }
  }

  /** Every double from the least on, for values of sizes too far apart to be spaced evenly. */
  record Floats(double least, BigInteger size, boolean nullable) implements Ordered {
    /** From the least to the greatest. */
    public static Floats between(double least, double greatest, boolean nullable) {
      return new Floats(
          least, place(greatest).subtract(place(least)).add(BigInteger.ONE), nullable);
    }

    @Override
    public DataType type() {
      return DataType.DOUBLE;
    }

    @Override
    public Object value(BigInteger code) {
      long place = place(least).add(code).longValueExact();
      return Doubles.decimal(
          Math.copySign(Double.longBitsToDouble(Math.abs(place)), (double) place));
    }

    @Override
    public BigInteger rank(Object bound, boolean inclusive) {
      return place(Values.ordinal(bound).doubleValue())
          .subtract(place(least))
          .add(inclusive ? BigInteger.ONE : BigInteger.ZERO)
          .max(BigInteger.ZERO)
          .min(size);
    }

    /** The bits of a double's size count up with it. */
    private static BigInteger place(double value) {
      long bits = Double.doubleToLongBits(Math.abs(value));
      return BigInteger.valueOf(value < 0 ? -bits : bits);
    }
  }

  /** Every combination of some columns' values, NULLs included. The first column is highest. */
  record Product(List<Ordered> parts) implements Domain {
    @Override
    public DataType type() {
      return DataType.BOOLEAN;
    }

    @Override
    public BigInteger size() {
      return parts.stream().map(Ordered::extent).reduce(BigInteger.ONE, BigInteger::multiply);
    }

    @Override
    public boolean nullable() {
      return false;
    }

    @Override
    public BigInteger code(Object tuple) {
      BigInteger code = BigInteger.ZERO;
      for (int i = 0; i < parts.size(); i++) {
        Object value = ((List<?>) tuple).get(i);
        code =
            code.multiply(parts.get(i).extent())
                .add(
                    value == null ? parts.get(i).size() : requireNonNull(parts.get(i).code(value)));
      }
      return code;
    }

    public List<@Nullable Object> tuple(BigInteger code) {
      @Nullable Object[] values = new Object[parts.size()];
      BigInteger rest = code;
      for (int i = values.length - 1; i >= 0; i--) {
        Ordered part = parts.get(i);
        BigInteger[] split = rest.divideAndRemainder(part.extent());
        values[i] = split[1].equals(part.size()) ? null : part.value(split[1]);
        rest = split[0];
      }
      return Arrays.asList(values);
    }
  }

  /** Distinct values in order: text as it is, and other types as their ordinals. */
  record Dictionary(DataType type, List<String> values, boolean nullable) implements Ordered {
    @Override
    public BigInteger size() {
      return BigInteger.valueOf(values.size());
    }

    @Override
    public Object value(BigInteger code) {
      return parse(values.get(code.intValueExact()));
    }

    @Override
    public BigInteger rank(Object bound, boolean inclusive) {
      int found =
          Collections.<Object>binarySearch(
              values, bound, (entry, key) -> Values.compare(parse((String) entry), key));
      return BigInteger.valueOf(found < 0 ? -found - 1 : inclusive ? found + 1 : found);
    }

    private Object parse(String entry) {
      return type.kind() == DataType.Kind.TEXT
          ? entry
          : Values.fromOrdinal(new BigDecimal(entry), type);
    }
  }

  /**
   * Text by the first bytes of its salted SHA-256, for equality without showing the values.
   *
   * @param table the column's hashes in order, in base64, each {@code width} bytes long; a code is
   *     a position in it. If it is null, a code is the hash itself
   */
  record Hashed(int width, String salt, @Nullable String table, boolean nullable)
      implements Domain {
    /** Keeps a constant from matching another value but with probability 2^-64. */
    public static int widthFor(int distinctValues) {
      int bits = 64 + Integer.SIZE - Integer.numberOfLeadingZeros(distinctValues);
      // Three bytes are four characters, so an entry of the table can be decoded by itself.
      return (bits + 23) / 24 * 3;
    }

    @Override
    public DataType type() {
      return DataType.TEXT;
    }

    public byte[] hash(Object value) {
      try {
        return Arrays.copyOf(
            MessageDigest.getInstance("SHA-256").digest((salt + value).getBytes(UTF_8)), width);
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public BigInteger size() {
      return table == null
          ? BigInteger.ONE.shiftLeft(width * Byte.SIZE)
          : BigInteger.valueOf(table.length() / (width / 3 * 4));
    }

    @Override
    public @Nullable BigInteger code(Object value) {
      byte[] hash = hash(value);
      if (table == null) {
        return new BigInteger(1, hash);
      }
      int characters = width / 3 * 4;
      for (int low = 0, high = size().intValue(); low < high; ) {
        int middle = (low + high) >>> 1;
        int order =
            Arrays.compareUnsigned(
                Base64.getDecoder()
                    .decode(table.substring(middle * characters, (middle + 1) * characters)),
                hash);
        if (order == 0) {
          return BigInteger.valueOf(middle);
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
      }
      return null;
    }
  }
}
