package dev.tacit.sdk.key;

import com.google.common.base.Suppliers;
import com.google.crypto.tink.Aead;
import com.google.crypto.tink.KmsClient;
import com.google.crypto.tink.aead.AeadConfig;
import com.google.crypto.tink.aead.KmsEnvelopeAead;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.security.GeneralSecurityException;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/**
 * Tink's envelope encryption under a key that is kept elsewhere. The store sees only a data key, so
 * its limits on size do not matter.
 */
public final class KeyStore implements Protection {
  private final Supplier<Aead> store;

  public KeyStore(Aead store) {
    this.store = () -> store;
  }

  /** The store is not reached until a key is opened or made. */
  public KeyStore(String uri) {
    this.store = Suppliers.memoize(() -> find(uri));
  }

  /** A URI can hold credentials, so errors name only its scheme. */
  private static Aead find(String uri) {
    if (uri.startsWith(KeysetFile.SCHEME)) {
      return KeysetFile.open(uri);
    }
    String scheme = uri.substring(0, uri.indexOf(':') + 1);
    try {
      for (KmsClient client : ServiceLoader.load(KmsClient.class)) {
        if (client.doesSupport(uri)) {
          return client.withDefaultCredentials().getAead(uri);
        }
      }
    } catch (GeneralSecurityException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The client of the key store '"
              + scheme
              + "' did not start. Check the store's URI and its default credentials.",
          e);
    }
    throw new TacitException(
        ErrorCode.CONFIGURATION,
        "No key store takes a URI of the scheme '"
            + scheme
            + "'. Give "
            + KeysetFile.SCHEME
            + "PATH, or put a Tink KmsClient for it on the class path.");
  }

  @Override
  public Kind kind() {
    return Kind.KEY_STORE;
  }

  @Override
  public byte[] wrap(byte[] secret, byte[] header) {
    try {
      byte[] wrapped = envelope().encrypt(secret, header);
      // A store may let a client encrypt and not decrypt, which would lose the key.
      envelope().decrypt(wrapped, header);
      return wrapped;
    } catch (GeneralSecurityException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The key store did not protect a key. Check that it is reachable, and lets this client"
              + " both encrypt and decrypt.",
          e);
    }
  }

  @Override
  public byte[] unwrap(byte[] wrapped, byte[] header) {
    try {
      return envelope().decrypt(wrapped, header);
    } catch (GeneralSecurityException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "The key store did not open it. Check that TACIT_KEY_STORE names the store that"
              + " protected it, and that the store is reachable.",
          e);
    }
  }

  private Aead envelope() throws GeneralSecurityException {
    // Tink's envelope makes its data keys from the key types that are registered.
    AeadConfig.register();
    return KmsEnvelopeAead.create(Passphrase.aes256Gcm(), store.get());
  }

  @Override
  public String toString() {
    return "KeyStore[redacted]";
  }
}
