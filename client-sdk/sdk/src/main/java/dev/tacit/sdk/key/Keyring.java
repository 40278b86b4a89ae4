package dev.tacit.sdk.key;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Ring;
import java.util.HashMap;
import java.util.Map;

/** The secret keys that queries on public tables use: one for each ring, made on first use. */
public final class Keyring implements AutoCloseable {
  private final KeyDirectory directory;
  private final Map<Ring, SecretKey> keys = new HashMap<>();

  public Keyring(KeyDirectory directory) {
    this.directory = directory;
  }

  public synchronized SecretKey queryKey(Ring ring) {
    return keys.computeIfAbsent(ring, this::load);
  }

  private SecretKey load(Ring ring) {
    KeyFile file = new KeyFile(directory.path, ring, null);
    if (!file.exists()) {
      directory.requireMayCreate("a key for queries on public tables", "create --queries");
      directory.locked(
          () -> {
            directory.createQueryKey(file);
            return file;
          });
    }
    return file.open(directory.protection);
  }

  @Override
  public synchronized void close() {
    keys.values().forEach(SecretKey::close);
  }
}
