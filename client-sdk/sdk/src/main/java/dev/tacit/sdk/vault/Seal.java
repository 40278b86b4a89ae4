package dev.tacit.sdk.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES-256-GCM for a table's metadata and pages, under keys derived from the table's own. */
public final class Seal {
  private static final byte VERSION = 1;
  static final int NONCE_BYTES = 12;
  private static final int ID_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int TAG_BITS = 128;

  private final SecretKeySpec key;

  private final HashFunction pageKeys;
  private final HashFunction texts;

  public Seal(byte[] secret) {
    HashFunction derivation = Hashing.hmacSha256(secret);
    key = new SecretKeySpec(derive(derivation, "tacit sealed metadata 1"), "AES");
    pageKeys = Hashing.hmacSha256(derive(derivation, "tacit sealed pages 2"));
    texts = Hashing.hmacSha256(derive(derivation, "tacit index hashes 2"));
  }

  /** One that no other process has, for what this one must put on a disk. */
  public static Seal ephemeral() {
    byte[] secret = new byte[2 * ID_BYTES];
    RANDOM.nextBytes(secret);
    return new Seal(secret);
  }

  private static byte[] derive(HashFunction from, String purpose) {
    return from.hashString(purpose, UTF_8).asBytes();
  }

  /** A new name for a blob of pages. */
  public static String randomId() {
    byte[] id = new byte[ID_BYTES];
    RANDOM.nextBytes(id);
    return HexFormat.of().formatHex(id);
  }

  public PageCipher pages(String blob) {
    return new PageCipher(new SecretKeySpec(derive(pageKeys, blob), "AES"));
  }

  /** The keyed hash under which an index lists a long text. */
  byte[] hash(byte[] text) {
    return texts.hashBytes(text).asBytes();
  }

  /** Pads the content to {@code size} bytes, so that the result shows nothing else. */
  byte[] close(byte[] content, int size, List<?> context) {
    byte[] header = new byte[1 + NONCE_BYTES];
    RANDOM.nextBytes(header);
    header[0] = VERSION;
    // In place, since a dictionary can be an eighth of the heap.
    int plainBytes = Integer.BYTES + size;
    byte[] sealed =
        ByteBuffer.allocate(header.length + plainBytes + TAG_BITS / Byte.SIZE)
            .put(header)
            .putInt(content.length)
            .put(content)
            .array();
    Preconditions.checkArgument(content.length <= size);
    try {
      cipher(Cipher.ENCRYPT_MODE, header, context)
          .doFinal(sealed, header.length, plainBytes, sealed, header.length);
      return sealed;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Empty unless it was sealed under this key and context, and is unchanged. */
  Optional<byte[]> open(byte[] sealed, List<?> context) {
    int start = 1 + NONCE_BYTES;
    if (sealed.length < start + TAG_BITS / Byte.SIZE || sealed[0] != VERSION) {
      return Optional.empty();
    }
    try {
      ByteBuffer padded =
          ByteBuffer.wrap(
              cipher(Cipher.DECRYPT_MODE, sealed, context)
                  .doFinal(sealed, start, sealed.length - start));
      byte[] content = new byte[padded.getInt()];
      padded.get(content);
      return Optional.of(content);
    } catch (GeneralSecurityException e) {
      return Optional.empty();
    }
  }

  /**
   * Names a blob by its content, so that the sealed manifest vouches for what the owner later
   * decrypts.
   */
  public static String digest(List<byte[]> parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (byte[] part : parts) {
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(part.length).array());
        digest.update(part);
      }
      return HexFormat.of().formatHex(digest.digest(), 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private Cipher cipher(int mode, byte[] header, List<?> context) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, header, 1, NONCE_BYTES));
    for (Object item : context) {
      byte[] text = item.toString().getBytes(UTF_8);
      cipher.updateAAD(
          ByteBuffer.allocate(Integer.BYTES + text.length).putInt(text.length).put(text).array());
    }
    return cipher;
  }

  @Override
  public String toString() {
    return "Seal[redacted]";
  }
}
