package dev.tacit.sdk.key;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.protocol.wire.PrivateFiles;
import dev.tacit.sdk.vault.TableKey;
import dev.tacit.sdk.vault.TableKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of encrypted tables, in files named for their ring and id. Nothing else can open those
 * tables.
 */
public final class TableKeyring implements TableKeys, AutoCloseable {
  private final Path directory;
  private final @Nullable String passphrase;
  private final Map<Path, EngineKey> keys = new HashMap<>();

  public TableKeyring(Path home, @Nullable String passphrase) {
    this.directory = home.toAbsolutePath().resolve("keys");
    this.passphrase = passphrase;
  }

  @Override
  public synchronized TableKey of(String table, Encryption encryption) {
    if (!encryption.keyId().matches("[0-9a-f]{32}")) {
      throw new TacitException(
          ErrorCode.BAD_REPLY, "Table " + table + " names no valid key. Check the service.");
    }
    Ring ring = ring(encryption.ring());
    Path file = file(ring, encryption.keyId());
    if (!keys.containsKey(file) && !Files.exists(file)) {
      throw wrongKey(table, encryption, "and there is no " + file);
    }
    TableKey key = open(ring, file);
    if (!key.id().equals(encryption.keyId())) {
      throw wrongKey(table, encryption, "but " + file + " holds key " + key.id());
    }
    return key;
  }

  private static TacitException wrongKey(String table, Encryption encryption, String problem) {
    return new TacitException(
        ErrorCode.WRONG_KEY,
        "Table "
            + table
            + " is encrypted under key "
            + encryption.keyId()
            + ", "
            + problem
            + ". Copy that file from the keyring that loaded the table, or set TACIT_HOME to that"
            + " keyring.");
  }

  /**
   * The oldest key of the ring, so that a key copied in later does not split new tables from the
   * others.
   */
  @Override
  public synchronized TableKey forNew(int security, int depth) {
    Ring ring = TableRings.choose(security, depth);
    try {
      PrivateFiles.createDirectories(directory);
      try (Stream<Path> files = Files.list(directory)) {
        Optional<Path> oldest =
            files
                .filter(
                    file ->
                        file.getFileName()
                            .toString()
                            .matches("table-" + ring.name() + "-[0-9a-f]{32}\\.key"))
                .min(
                    Comparator.<Path>comparingLong(file -> file.toFile().lastModified())
                        .thenComparing(Comparator.naturalOrder()));
        Path file = oldest.isPresent() ? oldest.get() : create(ring);
        TableKey key = open(ring, file);
        if (!file.equals(file(ring, key.id()))) {
          throw new TacitException(
              ErrorCode.WRONG_KEY,
              file + " holds key " + key.id() + ". Rename it to " + file(ring, key.id()) + ".");
        }
        return key;
      }
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot keep a key in "
              + directory
              + " ("
              + e
              + "). Set TACIT_HOME to a writable directory.",
          e);
    }
  }

  private Path create(Ring ring) throws IOException {
    try (SecretKey fresh = SecretKey.generate(ring)) {
      Path file = file(ring, fresh.id());
      PrivateFiles.createIfAbsent(file, KeyFile.wrap(fresh.exportSecret(), passphrase));
      return file;
    }
  }

  private TableKey open(Ring ring, Path file) {
    return keys.computeIfAbsent(
        file,
        path -> {
          try {
            return new EngineKey(
                SecretKey.importSecret(ring, KeyFile.unwrap(Files.readAllBytes(file), passphrase)),
                ring,
                file);
          } catch (IOException | TacitException e) {
            throw new TacitException(
                ErrorCode.WRONG_KEY,
                "Cannot open the key file "
                    + file
                    + ". "
                    + (e instanceof TacitException ? e.getMessage() : e + ".")
                    + " Keep the file: tables cannot be read without it. If it is damaged, restore"
                    + " it from a backup.",
                e);
          }
        });
  }

  private Path file(Ring ring, String id) {
    return directory.resolve("table-" + ring.name() + "-" + id + ".key");
  }

  @Override
  public synchronized void close() {
    keys.values().forEach(EngineKey::close);
  }
}
