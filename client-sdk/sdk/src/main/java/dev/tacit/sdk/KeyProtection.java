package dev.tacit.sdk;

import com.google.crypto.tink.Aead;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.http.Environment;
import dev.tacit.sdk.key.KeyStore;
import dev.tacit.sdk.key.Passphrase;
import dev.tacit.sdk.key.Protection;
import java.util.Optional;

/** What the files of a keyring are encrypted under. */
public final class KeyProtection {
  /** Only the files' mode, 0600. */
  public static final KeyProtection NONE = new KeyProtection(Protection.NONE);

  final Protection protection;

  private KeyProtection(Protection protection) {
    this.protection = protection;
  }

  public static KeyProtection passphrase(String passphrase) {
    return new KeyProtection(new Passphrase(passphrase, "The keyring's passphrase"));
  }

  /** {@code keyset:PATH}, or a URI of a Tink {@code KmsClient} that ServiceLoader finds. */
  public static KeyProtection keyStore(String uri) {
    return new KeyProtection(new KeyStore(uri));
  }

  /** Any key store, such as {@code kmsClient.getAead(uri)}. */
  public static KeyProtection keyStore(Aead store) {
    return new KeyProtection(new KeyStore(store));
  }

  static KeyProtection of(Environment environment) {
    Optional<String> passphrase = environment.variable("TACIT_PASSPHRASE");
    Optional<String> store = environment.variable("TACIT_KEY_STORE");
    if (passphrase.isPresent() && store.isPresent()) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "TACIT_PASSPHRASE and TACIT_KEY_STORE are both set, and a keyring has one protection."
              + " Unset one; `tacit keys list` then shows which the keys have.");
    }
    return passphrase
        .map(text -> new KeyProtection(new Passphrase(text, "TACIT_PASSPHRASE")))
        .or(() -> store.map(KeyProtection::keyStore))
        .orElse(NONE);
  }

  @Override
  public String toString() {
    return "KeyProtection[" + protection.kind() + "]";
  }
}
