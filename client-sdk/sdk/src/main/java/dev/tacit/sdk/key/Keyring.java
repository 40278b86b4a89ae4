package dev.tacit.sdk.key;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The secret keys that queries on public tables use: one for each ring, made on first use. */
public final class Keyring implements AutoCloseable {
  private final Path directory;
  private final @Nullable String passphrase;
  private final Map<Ring, SecretKey> keys = new HashMap<>();

  public Keyring(Path home, @Nullable String passphrase) {
    this.directory = home.resolve("keys");
    this.passphrase = passphrase;
  }

  public synchronized SecretKey queryKey(Ring ring) {
    return keys.computeIfAbsent(ring, this::load);
  }

  private SecretKey load(Ring ring) {
    Path file = directory.resolve("query-" + ring.name() + ".key");
    try {
      if (!Files.exists(file)) {
        try (SecretKey fresh = SecretKey.generate(ring)) {
          PrivateFiles.createIfAbsent(file, KeyFile.wrap(fresh.exportSecret(), passphrase));
        }
      }
      return SecretKey.importSecret(ring, KeyFile.unwrap(Files.readAllBytes(file), passphrase));
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot use the key file "
              + file
              + " ("
              + e
              + "). Set TACIT_HOME to a writable directory.",
          e);
    } catch (TacitException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot open the key file "
              + file
              + ". "
              + e.getMessage()
              + " This key protects no stored data, so you may also delete the file to get a new"
              + " one.",
          e);
    }
  }

  @Override
  public synchronized void close() {
    keys.values().forEach(SecretKey::close);
  }
}
