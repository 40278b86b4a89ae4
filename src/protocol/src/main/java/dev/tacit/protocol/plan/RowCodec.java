package dev.tacit.protocol.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A fetched row: a status byte, and then each value as its length plus one (0 for NULL) and its
 * bytes. Text is UTF-8; anything else is the scale and digits of its {@link Values#ordinal}.
 */
public final class RowCodec {
  /** The status of a row whose values follow. */
  public static final byte SOUND = 1;

  /** The status of a row on which an output's arithmetic fails. */
  public static final byte FAULTY = 2;

  private RowCodec() {}

  public static byte[] encode(@Nullable Object value) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    if (value instanceof String text) {
      body.writeBytes(text.getBytes(UTF_8));
    } else if (value != null) {
      BigDecimal number = Values.ordinal(value);
      number = number.setScale(Math.max(0, number.scale()), RoundingMode.UNNECESSARY);
      writeCount(number.scale(), body);
      body.writeBytes(number.unscaledValue().toByteArray());
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    writeCount(value == null ? 0 : body.size() + 1, out);
    out.writeBytes(body.toByteArray());
    return out.toByteArray();
  }

  /** Reads the next value. Malformed bytes give a RuntimeException. */
  public static @Nullable Object decode(ByteBuffer row, DataType type) {
    int length = readCount(row) - 1;
    if (length < 0) {
      return null;
    }
    ByteBuffer body = row.slice(row.position(), length);
    row.position(row.position() + length);
    int scale = type.heldAsText() ? 0 : readCount(body);
    byte[] bytes = new byte[body.remaining()];
    body.get(bytes);
    if (scale > Short.MAX_VALUE) {
      throw new IllegalArgumentException("no number has that scale");
    }
    return type.heldAsText()
        ? new String(bytes, UTF_8)
        : Values.fromOrdinal(new BigDecimal(new BigInteger(bytes), scale), type);
  }

  /** Seven bits a byte, lowest first; the high bit says that more follow. */
  private static void writeCount(int count, ByteArrayOutputStream out) {
    int rest = count;
    for (; rest >= 0x80; rest >>>= 7) {
      out.write(rest | 0x80);
    }
    out.write(rest);
  }

  private static int readCount(ByteBuffer in) {
    int count = 0;
    for (int shift = 0; shift < 28; shift += 7) {
      byte next = in.get();
      count |= (next & 0x7f) << shift;
      if (next >= 0) {
        return count;
      }
    }
    throw new IllegalArgumentException("the count is too long");
  }
}
