package dev.tacit.sdk.key;

import com.google.common.primitives.Bytes;
import com.google.crypto.tink.AccessesPartialKey;
import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.aead.AeadConfig2026;
import com.google.crypto.tink.aead.AesGcmKey;
import com.google.crypto.tink.aead.AesGcmParameters;
import com.google.crypto.tink.util.SecretBytes;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Tink's AES-256-GCM under a key that PBKDF2 stretches from a passphrase. */
public final class Passphrase implements Protection {
  private static final int SALT_BYTES = 16;
  private static final int ITERATIONS = 600_000;

  private final String passphrase;
  private final String origin;
  private final Map<String, Aead> bySalt = new HashMap<>();

  /** New files take the salt of the last one opened, so a keyring is stretched for only once. */
  private byte[] salt = new byte[SALT_BYTES];

  /** {@code origin} names the passphrase in errors. */
  public Passphrase(String passphrase, String origin) {
    if (passphrase.isEmpty()) {
      throw new TacitException(
          ErrorCode.CONFIGURATION, "An empty passphrase protects nothing. Give a long one.");
    }
    // Keyboards spell an accented letter in two ways.
    this.passphrase = Normalizer.normalize(passphrase, Normalizer.Form.NFC);
    this.origin = origin;
    new SecureRandom().nextBytes(salt);
  }

  @Override
  public Kind kind() {
    return Kind.PASSPHRASE;
  }

  @Override
  public synchronized byte[] wrap(byte[] secret, byte[] header) {
    try {
      return Bytes.concat(salt, aead(salt).encrypt(secret, header));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public synchronized byte[] unwrap(byte[] wrapped, byte[] header) {
    byte[] itsSalt = Arrays.copyOf(wrapped, SALT_BYTES);
    byte[] sealed =
        Arrays.copyOfRange(wrapped, Math.min(SALT_BYTES, wrapped.length), wrapped.length);
    try {
      byte[] secret = aead(itsSalt).decrypt(sealed, header);
      salt = itsSalt;
      return secret;
    } catch (GeneralSecurityException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION, origin + " is wrong, or the file is damaged.", e);
    }
  }

  private Aead aead(byte[] itsSalt) {
    return bySalt.computeIfAbsent(HexFormat.of().formatHex(itsSalt), hex -> stretch(itsSalt));
  }

  @AccessesPartialKey
  private Aead stretch(byte[] itsSalt) {
    try {
      byte[] stretched =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(new PBEKeySpec(passphrase.toCharArray(), itsSalt, ITERATIONS, 256))
              .getEncoded();
      AesGcmKey key =
          AesGcmKey.builder()
              .setParameters(aes256Gcm())
              .setKeyBytes(SecretBytes.copyFrom(stretched, InsecureSecretKeyAccess.get()))
              .build();
      Arrays.fill(stretched, (byte) 0);
      return KeysetHandle.newBuilder()
          .addEntry(KeysetHandle.importKey(key).withRandomId().makePrimary())
          .build()
          .getPrimitive(AeadConfig2026.get(), Aead.class);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  static AesGcmParameters aes256Gcm() throws GeneralSecurityException {
    return AesGcmParameters.builder()
        .setKeySizeBytes(32)
        .setIvSizeBytes(12)
        .setTagSizeBytes(16)
        .setVariant(AesGcmParameters.Variant.NO_PREFIX)
        .build();
  }

  @Override
  public String toString() {
    return "Passphrase[redacted]";
  }
}
