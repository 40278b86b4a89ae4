package dev.tacit.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ties a result to the request that it answers. It has no key, so it shows damage and mix-ups, and
 * not the forgery of someone who stamps again.
 */
public final class Stamp {
  private static final int BYTES = 32;

  private Stamp() {}

  /** Names a round of a plan, as {@link #request} takes it. A scan is named by its reader's id. */
  public static String round(String plan, int round, String key) {
    return plan + " " + round + " " + key;
  }

  /** Names a request. */
  public static String request(@Nullable String idempotencyKey, String target, byte[] body) {
    return digest((idempotencyKey == null ? "" : idempotencyKey) + "\n" + target, body).toString();
  }

  /** The result, and then its stamp. */
  public static byte[] add(String request, byte[] result) {
    return Bytes.concat(result, of(request, result));
  }

  /** The result alone; empty unless it is whole, and answers that request. */
  public static Optional<byte[]> remove(String request, byte[] stamped) {
    int length = Math.max(0, stamped.length - BYTES);
    return Optional.of(Arrays.copyOf(stamped, length))
        .filter(
            result ->
                Arrays.equals(
                    of(request, result), Arrays.copyOfRange(stamped, length, stamped.length)));
  }

  private static byte[] of(String request, byte[] result) {
    return digest(request, result).asBytes();
  }

  /**
   * A frame ends in its own CRC-32C, so that checksum would be equal for all bodies of one shape.
   */
  private static HashCode digest(String lines, byte[] body) {
    return Hashing.sha256()
        .hashString(
            lines + "\n" + body.length + "\n" + Hashing.crc32().hashBytes(body).padToLong(), UTF_8);
  }
}
