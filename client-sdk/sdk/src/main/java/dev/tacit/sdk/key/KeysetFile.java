package dev.tacit.sdk.key;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import com.google.crypto.tink.aead.AeadConfig2026;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;

/** The built-in key store: a Tink keyset in JSON, such as a secret manager mounts. */
final class KeysetFile {
  static final String SCHEME = "keyset:";

  private KeysetFile() {}

  static Aead open(String uri) {
    String file = uri.substring(SCHEME.length());
    try {
      return TinkJsonProtoKeysetFormat.parseKeyset(
              Files.readString(Path.of(file)), AeadConfig2026.get(), InsecureSecretKeyAccess.get())
          .getPrimitive(AeadConfig2026.get(), Aead.class);
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot read the keyset " + file + " (" + e + "). Mount it, or correct its path.",
          e);
    } catch (GeneralSecurityException | RuntimeException e) {
      // Without the cause, since a parser quotes what it read.
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          file
              + " is not a Tink AEAD keyset in JSON. Make one with `tinkey create-keyset"
              + " --key-template AES256_GCM`.");
    }
  }
}
