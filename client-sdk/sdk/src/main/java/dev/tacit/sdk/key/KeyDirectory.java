package dev.tacit.sdk.key;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.PrivateFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The files of a keyring, which several processes may share. Every write is atomic and made under a
 * lock, so reading needs none.
 */
public final class KeyDirectory {
  static final FileAttribute<Set<PosixFilePermission>> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

  private static final String STATE = "keyring.json";

  /** As {@link PrivateFiles} names its drafts. */
  private static final String DRAFT = ".new";

  final Path path;
  final Protection protection;
  private final boolean fixed;

  /** Work on the files. */
  interface Change<T> {
    T apply() throws IOException;
  }

  public KeyDirectory(Path home, Protection protection) {
    this(home.toAbsolutePath().resolve("keys"), protection, false);
  }

  private KeyDirectory(Path path, Protection protection, boolean fixed) {
    this.path = path;
    this.protection = protection;
    this.fixed = fixed;
  }

  /** The same keyring, for a client that must never make a key. */
  public KeyDirectory fixed() {
    return new KeyDirectory(path, protection, true);
  }

  /** Comes before the lock is taken, which a read-only keyring does not allow. */
  void requireMayCreate(String what, String command) {
    if (fixed) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "This needs %s, and no key may be made here. Run `tacit keys %s` on the keyring."
              .formatted(what, command));
    }
  }

  boolean mayCreate() {
    return !fixed && Files.isWritable(path);
  }

  void createQueryKey(KeyFile file) throws IOException {
    requireOwnProtection();
    try (SecretKey fresh = SecretKey.generate(file.ring())) {
      file.create(fresh, protection);
    }
  }

  /** Table keys first. */
  List<KeyFile> files() {
    try (Stream<Path> entries = Files.list(path)) {
      return entries
          .flatMap(entry -> KeyFile.named(path, entry.getFileName().toString()).stream())
          .sorted(
              Comparator.comparing((KeyFile file) -> !file.forTables())
                  .thenComparing(KeyFile::path))
          .toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  List<KeyFile> tableKeys() {
    return files().stream().filter(KeyFile::forTables).toList();
  }

  KeyState state() {
    Path file = path.resolve(STATE);
    try {
      return KeyState.read(Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      return KeyState.EMPTY;
    } catch (IOException e) {
      throw unusable(e);
    } catch (TacitException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot read "
              + file
              + ". "
              + e.getMessage()
              + " It holds no key, so you may also delete it and run `tacit keys rotate`.",
          e);
    }
  }

  /**
   * The recorded key of a ring. Without one it is the ring's only key that is not retired: that was
   * copied in, or made just before a crash.
   */
  Optional<KeyFile> current(KeyState state, Ring ring) {
    List<KeyFile> usable =
        tableKeys().stream()
            .filter(file -> file.ring().equals(ring) && !state.retired().contains(file.id()))
            .toList();
    return usable.size() == 1
        ? Optional.of(usable.get(0))
        : usable.stream()
            .filter(file -> file.id().equals(state.current().get(ring.name())))
            .findFirst();
  }

  /** Runs a change while no other runs. It is not reentrant, and the methods below need it. */
  <T> T locked(Change<T> change) {
    try {
      PrivateFiles.createDirectories(path);
      try (LockFile unused = LockFile.acquire(path, ".lock", () -> {})) {
        // A crash can leave a draft, with a key under a protection that has since changed.
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(path, DRAFT + "*")) {
          for (Path draft : drafts) {
            Files.delete(draft);
          }
        }
        return change.apply();
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** The key is durable before it is recorded, and so before anything is encrypted under it. */
  KeyFile createCurrent(Ring ring) throws IOException {
    requireOwnProtection();
    KeyState state = state();
    try (SecretKey fresh = SecretKey.generate(ring)) {
      KeyFile file = new KeyFile(path, ring, fresh.id());
      file.create(fresh, protection);
      record(state.withCurrent(ring.name(), fresh.id()));
      return file;
    }
  }

  /** Nothing is stored under the old ones, so they need not stay. */
  void replaceQueryKeys() throws IOException {
    for (KeyFile file : files()) {
      if (!file.forTables()) {
        try (SecretKey fresh = SecretKey.generate(file.ring())) {
          PrivateFiles.replace(file.path(), KeyFile.content(fresh, protection));
        }
      }
    }
  }

  /** Otherwise a mistyped or missing passphrase would put a new key under it, or under none. */
  void requireOwnProtection() {
    TacitException first = null;
    for (KeyFile file : files()) {
      if (file.protection().orElse(Protection.Kind.NONE) != Protection.Kind.NONE) {
        try {
          file.open(protection).close();
          return;
        } catch (TacitException e) {
          first = first == null ? e : first;
        }
      }
    }
    if (first != null) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "A new key needs the protection of the keyring's others. " + first.getMessage(),
          first);
    }
  }

  void record(KeyState state) throws IOException {
    PrivateFiles.replace(path.resolve(STATE), Json.write(state));
  }

  TacitException unusable(IOException cause) {
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "Cannot keep keys in " + path + " (" + cause + "). Set TACIT_HOME to a writable directory.",
        cause);
  }
}
