package dev.tacit.sdk.vault;

import dev.tacit.protocol.encrypted.PageLayout;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * AES-256-GCM for the pages of one blob, under a key of that blob's own. A page's number is its
 * nonce, so no page may be sealed twice. It is for one thread.
 */
public final class PageCipher {
  private final SecretKeySpec key;
  private final Cipher cipher;
  private final ByteBuffer nonce = ByteBuffer.allocate(Seal.NONCE_BYTES);

  PageCipher(SecretKeySpec key) {
    this.key = key;
    try {
      this.cipher = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public void seal(int page, byte[] content, byte[] into, int offset) {
    try {
      begin(Cipher.ENCRYPT_MODE, page).doFinal(content, 0, content.length, into, offset);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Null unless it was sealed as that page, and is unchanged. */
  public byte @Nullable [] open(int page, byte[] sealed, int offset, int length) {
    try {
      return begin(Cipher.DECRYPT_MODE, page).doFinal(sealed, offset, length);
    } catch (AEADBadTagException e) {
      return null;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private Cipher begin(int mode, int page) throws GeneralSecurityException {
    cipher.init(
        mode,
        key,
        new GCMParameterSpec(PageLayout.TAG_BYTES * Byte.SIZE, nonce.putInt(0, page).array()));
    return cipher;
  }

  @Override
  public String toString() {
    return "PageCipher[redacted]";
  }
}
