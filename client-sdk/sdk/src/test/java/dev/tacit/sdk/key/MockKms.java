package dev.tacit.sdk.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.KmsClient;
import com.google.crypto.tink.subtle.AesGcmJce;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;

/** A key store for ServiceLoader to find. Each {@code mock://} URI is a key. */
public final class MockKms implements KmsClient {
  @Override
  public boolean doesSupport(String uri) {
    return uri.startsWith("mock://");
  }

  @Override
  public KmsClient withCredentials(String path) {
    return this;
  }

  @Override
  public KmsClient withDefaultCredentials() {
    return this;
  }

  @Override
  public Aead getAead(String uri) throws GeneralSecurityException {
    return new AesGcmJce(MessageDigest.getInstance("SHA-256").digest(uri.getBytes(UTF_8)));
  }
}
