package dev.tacit.sdk.key;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Ring;
import java.util.HashMap;
import java.util.Map;

/** The secret keys of lookups and of queries on public tables: one a ring, made on first use. */
public final class Keyring implements AutoCloseable {
  private final KeyDirectory directory;
  private final Map<Ring, SecretKey> keys = new HashMap<>();

  public Keyring(KeyDirectory directory) {
    this.directory = directory;
  }

  public synchronized SecretKey queryKey(Ring ring) {
    return keys.computeIfAbsent(ring, this::load);
  }

  /** Nothing is stored under it, so where no key may be kept, one lasts as long as this client. */
  public synchronized SecretKey lookupKey(Ring ring) {
    return keys.computeIfAbsent(
        ring,
        absent ->
            new KeyFile(directory.path, ring, null).exists() || directory.mayCreate()
                ? load(ring)
                : SecretKey.generate(ring));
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
