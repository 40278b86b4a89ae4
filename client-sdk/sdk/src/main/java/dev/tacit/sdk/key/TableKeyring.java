package dev.tacit.sdk.key;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.sdk.vault.RotatingKeys;
import dev.tacit.sdk.vault.TableKey;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The keys of encrypted tables. Nothing else can open those tables. Only opened keys are held in
 * memory, so a key that another process makes or retires takes effect at once.
 */
public final class TableKeyring implements RotatingKeys, AutoCloseable {

  private final KeyDirectory directory;
  private final Map<KeyFile, EngineKey> keys = new HashMap<>();

  public TableKeyring(KeyDirectory directory) {
    this.directory = directory;
  }

  @Override
  public synchronized TableKey of(String table, Encryption encryption) {
    if (!encryption.keyId().matches("[0-9a-f]{32}")) {
      throw new TacitException(
          ErrorCode.BAD_REPLY, "Table " + table + " names no valid key. Check the service.");
    }
    KeyFile file = new KeyFile(directory.path, ring(encryption.ring()), encryption.keyId());
    if (!keys.containsKey(file) && !file.exists()) {
      throw new TacitException(
          ErrorCode.WRONG_KEY,
          "Table "
              + table
              + " is encrypted under key "
              + encryption.keyId()
              + ", and there is no "
              + file.path()
              + ". Run `tacit keys export` on the keyring that loaded or rotated the table and"
              + " `tacit keys import` here, or set TACIT_HOME to that keyring.");
    }
    return open(file);
  }

  @Override
  public TableKey forNew(int security, int depth) {
    return current(
        TableRings.choose(security, depth),
        "create --security %d --depth %d".formatted(security, depth));
  }

  @Override
  public TableKey current(Ring ring) {
    return current(ring, "rotate");
  }

  private TableKey current(Ring ring, String remedy) {
    KeyState state = directory.state();
    Optional<KeyFile> found = directory.current(state, ring);
    if (found.isEmpty()) {
      directory.requireMayCreate("a new table key on " + ring.name(), remedy);
    }
    return open(
        found
            .filter(file -> isRecorded(state, file) || !Files.isWritable(directory.path))
            .orElseGet(() -> directory.locked(() -> settle(ring))));
  }

  private KeyFile settle(Ring ring) throws IOException {
    KeyState state = directory.state();
    Optional<KeyFile> found = directory.current(state, ring);
    if (found.isEmpty()) {
      return directory.createCurrent(ring);
    }
    if (!isRecorded(state, found.get())) {
      directory.record(state.withCurrent(ring.name(), found.get().id()));
    }
    return found.get();
  }

  private static boolean isRecorded(KeyState state, KeyFile file) {
    return file.id().equals(state.current().get(file.ring().name()));
  }

  @Override
  public boolean holds(Encryption encryption) {
    return directory.tableKeys().stream().anyMatch(file -> file.id().equals(encryption.keyId()));
  }

  @Override
  public boolean isRetired(Encryption encryption) {
    return directory.state().retired().contains(encryption.keyId());
  }

  /**
   * Retiring the old keys is the one step that begins a rotation. The new ones follow, so no crash
   * leaves a key that is never used.
   */
  @Override
  public Begun beginRotation() {
    directory.requireMayCreate("new keys", "rotate");
    return directory.locked(
        () -> {
          KeyState state = directory.state();
          boolean resumed = state.rotating();
          List<KeyFile> tableKeys = directory.tableKeys();
          directory.requireOwnProtection();
          if (!resumed) {
            directory.replaceQueryKeys();
            state = state.retiring(tableKeys.stream().map(KeyFile::id).toList()).begun();
            directory.record(state);
          }
          for (Ring ring : tableKeys.stream().map(KeyFile::ring).distinct().toList()) {
            settle(ring);
          }
          return new Begun(state.rotations(), resumed);
        });
  }

  @Override
  public void finishRotation(Begun rotation) {
    directory.locked(
        () -> {
          KeyState state = directory.state();
          if (state.rotating() && state.rotations() == rotation.number()) {
            directory.record(state.finished());
          }
          return state;
        });
  }

  private synchronized TableKey open(KeyFile file) {
    return keys.computeIfAbsent(
        file, absent -> new EngineKey(file.open(directory.protection), file.ring(), file.path()));
  }

  @Override
  public synchronized void close() {
    keys.values().forEach(EngineKey::close);
  }
}
