package dev.tacit.sdk.key;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The envelope of a secret key on disk: plain, or under a passphrase (PBKDF2 and AES-256-GCM). */
final class KeyFile {
  private static final byte[] PLAIN = {'T', 'C', 'I', 'K', 1, 0};
  private static final byte[] SEALED = {'T', 'C', 'I', 'K', 1, 1};
  private static final int SALT_BYTES = 16;
  private static final int NONCE_BYTES = 12;
  private static final int ITERATIONS = 600_000;

  private KeyFile() {}

  static byte[] wrap(byte[] key, @Nullable String passphrase) {
    if (passphrase == null) {
      return ByteBuffer.allocate(PLAIN.length + key.length).put(PLAIN).put(key).array();
    }
    byte[] header = new byte[SEALED.length + SALT_BYTES + NONCE_BYTES];
    new SecureRandom().nextBytes(header);
    System.arraycopy(SEALED, 0, header, 0, SEALED.length);
    try {
      byte[] sealed = cipher(Cipher.ENCRYPT_MODE, header, passphrase).doFinal(key);
      return ByteBuffer.allocate(header.length + sealed.length).put(header).put(sealed).array();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  static byte[] unwrap(byte[] file, @Nullable String passphrase) {
    int headerBytes = SEALED.length + SALT_BYTES + NONCE_BYTES;
    byte[] marker = Arrays.copyOf(file, PLAIN.length);
    if (file.length < headerBytes
        || !(Arrays.equals(marker, PLAIN) || Arrays.equals(marker, SEALED))) {
      throw new TacitException(
          ErrorCode.CONFIGURATION, "It is damaged, or of a format that this build does not read.");
    }
    if (Arrays.equals(marker, PLAIN)) {
      return Arrays.copyOfRange(file, PLAIN.length, file.length);
    }
    try {
      if (passphrase != null) {
        return cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(file, headerBytes), passphrase)
            .doFinal(file, headerBytes, file.length - headerBytes);
      }
    } catch (GeneralSecurityException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION, "TACIT_PASSPHRASE is wrong, or the file is damaged.", e);
    }
    throw new TacitException(ErrorCode.CONFIGURATION, "It has a passphrase; set TACIT_PASSPHRASE.");
  }

  private static Cipher cipher(int mode, byte[] header, String passphrase)
      throws GeneralSecurityException {
    byte[] salt = Arrays.copyOfRange(header, SEALED.length, SEALED.length + SALT_BYTES);
    byte[] key =
        SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
            .generateSecret(new PBEKeySpec(passphrase.toCharArray(), salt, ITERATIONS, 256))
            .getEncoded();
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(key, "AES"),
        new GCMParameterSpec(128, header, SEALED.length + SALT_BYTES, NONCE_BYTES));
    cipher.updateAAD(header);
    return cipher;
  }
}
