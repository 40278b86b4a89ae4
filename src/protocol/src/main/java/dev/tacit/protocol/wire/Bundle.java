package dev.tacit.protocol.wire;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Several ciphertexts as one body: a marker, a version, a count, then each with its length. */
public final class Bundle {
  public static final String MEDIA_TYPE = "application/vnd.tacit.bundle";

  private static final int MARKER = 0x54434942; // "TCIB"
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 3 * Integer.BYTES;

  public static final int MAX_ITEMS = 1 << 16;

  private Bundle() {}

  /** The size of a bundle of {@code count} items that hold {@code bytes} in all. */
  public static long size(long count, long bytes) {
    return HEADER_BYTES + count * Integer.BYTES + bytes;
  }

  public static byte[] write(List<byte[]> items) {
    long size = size(items.size(), items.stream().mapToLong(item -> item.length).sum());
    ByteBuffer out =
        ByteBuffer.allocate(Math.toIntExact(size))
            .putInt(MARKER)
            .putInt(VERSION)
            .putInt(items.size());
    items.forEach(item -> out.putInt(item.length).put(item));
    return out.array();
  }

  /** Reads a bundle that must hold exactly {@code count} items. */
  public static List<byte[]> read(byte[] body, int count) {
    List<byte[]> items = read(body);
    require(
        items.size() == count, "does not hold the " + count + " ciphertexts that the plan lists");
    return items;
  }

  public static List<byte[]> read(byte[] body) {
    ByteBuffer in = ByteBuffer.wrap(body);
    require(
        in.remaining() >= HEADER_BYTES && in.getInt() == MARKER, "is not a bundle of ciphertexts");
    require(in.getInt() == VERSION, "has a bundle version that this build does not read");
    int count = in.getInt();
    require(count >= 0 && count <= MAX_ITEMS, "holds too many ciphertexts");
    List<byte[]> items = new ArrayList<>();
    while (items.size() < count) {
      int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
      require(length >= 0 && length <= in.remaining(), "is truncated");
      byte[] item = new byte[length];
      in.get(item);
      items.add(item);
    }
    require(!in.hasRemaining(), "has bytes after its last ciphertext");
    return items;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new TacitException(
          ErrorCode.BAD_CIPHERTEXT,
          "The body " + problem + ". Send it again, whole, from a Tacit client.");
    }
  }
}
