package dev.tacit.sdk.vault;

import com.google.common.base.Utf8;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.plan.RowCodec;
import dev.tacit.protocol.table.DataType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spells the values of a column in a page. A number is its code, with the one past the last for
 * NULL. Texts follow each other as in {@link RowCodec}, so that one long text shares the padding of
 * its page.
 */
public final class Cells {
  private Cells() {}

  /** What a text takes in its page. */
  public static int bytes(@Nullable String text) {
    int length = text == null ? 0 : Utf8.encodedLength(text);
    return length + (Integer.SIZE - Integer.numberOfLeadingZeros(length + 1) + 6) / 7;
  }

  /**
   * The content of a page. Where a column holds no NULL, a null is the missing value of a deleted
   * row.
   */
  public static byte[] encode(Coding coding, List<@Nullable Object> values) {
    ColumnShape shape = coding.shape();
    byte[] page = new byte[PageLayout.cellBytes(shape)];
    int at = 0;
    for (Object value : values) {
      if (shape.text()) {
        byte[] text = RowCodec.encode(value);
        if (text.length > page.length - at) {
          throw Planes.changed(shape);
        }
        System.arraycopy(text, 0, page, at, text.length);
        at += text.length;
      } else {
        put(code(coding, value), page, at, shape.codeBytes());
        at += shape.codeBytes();
      }
    }
    return page;
  }

  /** Of a value that is not text. */
  static BigInteger code(Coding coding, @Nullable Object value) {
    ColumnShape shape = coding.shape();
    if (value == null) {
      return shape.column().nullable() ? BigInteger.ONE.shiftLeft(shape.bits()) : BigInteger.ZERO;
    }
    BigInteger code = coding.code(value);
    if (code == null) {
      throw Planes.changed(shape);
    }
    return code;
  }

  /** High byte first, so that bytes sort as numbers do. */
  static void put(BigInteger code, byte[] into, int at, int width) {
    for (int end = width; end > 0; end -= Long.BYTES) {
      long rest = (end == width ? code : code.shiftRight(Byte.SIZE * (width - end))).longValue();
      for (int i = end - 1; i >= Math.max(0, end - Long.BYTES); i--, rest >>= Byte.SIZE) {
        into[at + i] = (byte) rest;
      }
    }
  }

  /** The values of the first rows of a page. */
  static @Nullable Object[] decode(Coding coding, byte[] page, int rows) {
    @Nullable Object[] values = new Object[rows];
    if (coding.shape().text()) {
      ByteBuffer texts = ByteBuffer.wrap(page);
      for (int row = 0; row < rows; row++) {
        values[row] = RowCodec.decode(texts, DataType.TEXT);
      }
      return values;
    }
    int width = coding.shape().codeBytes();
    for (int row = 0; row < rows; row++) {
      values[row] = coding.storedValue(new BigInteger(1, page, row * width, width));
    }
    return values;
  }
}
