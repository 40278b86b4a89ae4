package dev.tacit.sdk.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.planner.lookup.KeyBook;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.SealedShape;
import dev.tacit.protocol.table.Values;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Spells the values of a column as the keys of its index, whose bytes sort as the values do, with
 * NULL last. A number is its code. A short text is its UTF-8, padded with zeros, and then its
 * length. A long one is a keyed hash, which keeps equality alone.
 */
public final class IndexKeys implements KeyBook {
  private final Coding coding;
  private final Seal seal;
  private final SealedShape sealed;
  private final int width;

  public IndexKeys(Coding coding, Seal seal) {
    this.coding = coding;
    this.seal = seal;
    this.sealed = coding.shape().sealed();
    this.width = PageLayout.keyBytes(coding.shape());
  }

  /** Of a stored value. */
  public void put(@Nullable Object value, byte[] into, int at) {
    if (!coding.shape().text()) {
      Cells.put(Cells.code(coding, value), into, at, width);
    } else if (value == null) {
      // No UTF-8 and no hash starts so.
      Arrays.fill(into, at, at + width, (byte) -1);
    } else {
      byte[] key = bytes((String) value);
      if (!sealed.hashed() && key[width - 1] > sealed.longest()) {
        throw Planes.changed(coding.shape());
      }
      System.arraycopy(key, 0, into, at, width);
    }
  }

  /** A text that is too long to be stored falls just after the longest that starts as it does. */
  private byte[] bytes(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    byte[] key = Arrays.copyOf(sealed.hashed() ? seal.hash(utf8) : utf8, width);
    if (sealed.hashed()) {
      key[0] &= Byte.MAX_VALUE;
    } else {
      key[width - 1] = (byte) Math.min(utf8.length, width);
    }
    return key;
  }

  /**
   * The greatest key that is not above a value of any size, or -1. Hashed text has no such order.
   */
  public BigInteger floor(@Nullable Object value) {
    if (value == null || value instanceof String) {
      return value == null ? ofNull() : ofText((String) value);
    }
    return Coding.steps(Values.ordinal(value), coding.step())
        .subtract(coding.offset())
        .max(BigInteger.ONE.negate())
        .min(ofNull().subtract(BigInteger.ONE));
  }

  @Override
  public BigInteger ofText(String text) {
    return new BigInteger(1, bytes(text));
  }

  @Override
  public BigInteger ofNull() {
    return coding.shape().text()
        ? BigInteger.ONE.shiftLeft(Byte.SIZE * width).subtract(BigInteger.ONE)
        : BigInteger.ONE.shiftLeft(coding.shape().bits());
  }

  @Override
  public String toString() {
    return "IndexKeys[redacted]";
  }
}
