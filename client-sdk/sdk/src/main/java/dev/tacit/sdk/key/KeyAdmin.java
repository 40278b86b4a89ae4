package dev.tacit.sdk.key;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lists, makes, moves and protects the keys of a keyring. None of it needs a service. */
public final class KeyAdmin {
  private final KeyDirectory directory;

  public KeyAdmin(Path home, Protection protection) {
    this.directory = new KeyDirectory(home, protection);
  }

  public List<ListedKey> list() {
    return describe(directory.files());
  }

  public boolean isRotating() {
    return directory.state().rotating();
  }

  public ListedKey create(Ring ring) {
    return directory.locked(
        () -> {
          // A key that is current only for being alone must be recorded, to be retired.
          recordCurrentKeys();
          return describe(List.of(directory.createCurrent(ring))).get(0);
        });
  }

  /** Returns the keys that were missing. */
  public List<ListedKey> createQueryKeys() {
    return directory.locked(
        () -> {
          List<KeyFile> missing =
              Ring.BUILT_IN.stream()
                  .map(ring -> new KeyFile(directory.path, ring, null))
                  .filter(file -> !file.exists())
                  .toList();
          for (KeyFile file : missing) {
            directory.createQueryKey(file);
          }
          return describe(missing);
        });
  }

  /** Opens every current key, and so fails unless this protection is theirs. */
  public void check() {
    for (KeyFile file : directory.files()) {
      if (describe(List.of(file)).get(0).current()) {
        file.open(directory.protection).close();
      }
    }
  }

  /** {@code ids} is empty for every table key. */
  public List<ListedKey> export(Path file, Passphrase passphrase, List<String> ids) {
    List<KeyFile> chosen =
        directory.tableKeys().stream()
            .filter(key -> ids.isEmpty() || ids.contains(key.id()))
            .toList();
    if (chosen.isEmpty() || !chosen.stream().map(KeyFile::id).toList().containsAll(ids)) {
      throw new TacitException(
          ErrorCode.NOT_FOUND,
          directory.path
              + (ids.isEmpty()
                  ? " has no table key. Make one with `tacit keys create`."
                  : " lacks a table key that is named. Give ids from `tacit keys list`."));
    }
    try (Export export = new Export(directory.state())) {
      chosen.forEach(
          key -> export.keys.add(new Export.Entry(key.ring(), key.open(directory.protection))));
      export.write(file, passphrase);
    }
    return describe(chosen);
  }

  /** Returns the keys that were new. Every check comes before the first write. */
  public List<ListedKey> importFrom(Path file, Passphrase passphrase) {
    try (Export export = Export.read(file, passphrase)) {
      return directory.locked(
          () -> {
            directory.requireOwnProtection();
            Map<KeyFile, SecretKey> absent = new LinkedHashMap<>();
            for (Export.Entry entry : export.keys) {
              KeyFile target = new KeyFile(directory.path, entry.ring(), entry.key().id());
              if (target.exists()) {
                requireSame(target, entry.key());
              } else {
                absent.put(target, entry.key());
              }
            }
            recordCurrentKeys();
            for (Map.Entry<KeyFile, SecretKey> key : absent.entrySet()) {
              key.getKey().create(key.getValue(), directory.protection);
            }
            directory.record(
                directory
                    .state()
                    .merge(export.state, directory.tableKeys().stream().map(KeyFile::id).toList()));
            return describe(List.copyOf(absent.keySet()));
          });
    }
  }

  private void requireSame(KeyFile file, SecretKey imported) {
    String problem = file.path() + " holds another key of that id.";
    try (SecretKey held = file.open(directory.protection)) {
      if (MessageDigest.isEqual(held.exportSecret(), imported.exportSecret())) {
        return;
      }
    } catch (TacitException e) {
      problem = e.getMessage();
    }
    throw new TacitException(
        ErrorCode.WRONG_KEY,
        "Nothing was imported, since an import replaces no file. "
            + problem
            + " To take the export's key, move that file out of the keyring and import again.");
  }

  /**
   * Wraps every key again before it replaces the first file, and takes a file that already has the
   * new protection, so a rerun finishes what a crash interrupted.
   */
  public List<ListedKey> protect(Protection next) {
    return directory.locked(
        () -> {
          Map<KeyFile, byte[]> contents = new LinkedHashMap<>();
          for (KeyFile file : directory.files()) {
            try (SecretKey key = openUnderEither(file, next)) {
              contents.put(file, KeyFile.content(key, next));
            }
          }
          for (Map.Entry<KeyFile, byte[]> content : contents.entrySet()) {
            PrivateFiles.replace(content.getKey().path(), content.getValue());
          }
          return list();
        });
  }

  private SecretKey openUnderEither(KeyFile file, Protection next) {
    try {
      return file.open(directory.protection);
    } catch (TacitException underOld) {
      try {
        return file.open(next);
      } catch (TacitException underNext) {
        throw new TacitException(
            underOld.code(), "Nothing was changed. " + underOld.getMessage(), underOld);
      }
    }
  }

  private void recordCurrentKeys() throws IOException {
    KeyState state = directory.state();
    for (Ring ring : Ring.BUILT_IN) {
      Optional<KeyFile> current = directory.current(state, ring);
      state = current.isPresent() ? state.withCurrent(ring.name(), current.get().id()) : state;
    }
    directory.record(state);
  }

  private List<ListedKey> describe(List<KeyFile> files) {
    KeyState state = directory.state();
    List<ListedKey> keys = new ArrayList<>();
    for (KeyFile file : files) {
      Optional<Protection.Kind> kind = file.protection();
      keys.add(
          new ListedKey(
              file.forTables() || kind.isPresent() ? file.id() : "",
              file.ring().name(),
              file.forTables(),
              !file.forTables() || directory.current(state, file.ring()).equals(Optional.of(file)),
              kind.orElse(null),
              file.path()));
    }
    return keys;
  }
}
