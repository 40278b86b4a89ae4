package dev.tacit.sdk.key;

import dev.tacit.bridge.secret.SecretKey;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One secret key on disk. The file is complete in itself, so a copy of it is a backup.
 *
 * @param tableKeyId null for a query key, of which a ring has one
 */
record KeyFile(Path directory, Ring ring, @Nullable String tableKeyId) {
  private static final Pattern NAME =
      Pattern.compile("(?:query-(.+)|table-(.+)-([0-9a-f]{32}))\\.key");

  /** Empty for any other file. */
  static Optional<KeyFile> named(Path directory, String name) {
    Matcher parts = NAME.matcher(name);
    return !parts.matches()
        ? Optional.empty()
        : Ring.builtIn(parts.group(parts.group(1) == null ? 2 : 1))
            .map(ring -> new KeyFile(directory, ring, parts.group(3)));
  }

  Path path() {
    return directory.resolve(
        (forTables() ? "table-" + ring.name() + "-" + tableKeyId : "query-" + ring.name())
            + ".key");
  }

  boolean forTables() {
    return tableKeyId != null;
  }

  boolean exists() {
    return Files.exists(path());
  }

  String id() {
    return tableKeyId != null ? tableKeyId : read(KeyFile::label);
  }

  /** Empty if the file cannot be read as a key's. */
  Optional<Protection.Kind> protection() {
    try {
      return Optional.of(read(Envelope.KEY::kind));
    } catch (TacitException e) {
      return Optional.empty();
    }
  }

  SecretKey open(Protection protection) {
    SecretKey key = read(file -> unwrap(file, protection));
    if (forTables() && !key.id().equals(tableKeyId)) {
      try (key) {
        throw new TacitException(
            ErrorCode.WRONG_KEY,
            path()
                + " holds key "
                + key.id()
                + ". Rename it to "
                + new KeyFile(directory, ring, key.id()).path()
                + ".");
      }
    }
    return key;
  }

  private SecretKey unwrap(byte[] file, Protection protection) {
    byte[] secret = Envelope.KEY.open(file, protection);
    try {
      SecretKey key = SecretKey.importSecret(ring, secret);
      if (!key.id().equals(label(file))) {
        key.close();
        throw new TacitException(ErrorCode.CONFIGURATION, "It is damaged.");
      }
      return key;
    } finally {
      Arrays.fill(secret, (byte) 0);
    }
  }

  private static String label(byte[] file) {
    return HexFormat.of().formatHex(Envelope.KEY.label(file));
  }

  /** Durable when it returns. It never replaces a file. */
  void create(SecretKey key, Protection protection) throws IOException {
    PrivateFiles.createIfAbsent(path(), content(key, protection));
  }

  static byte[] content(SecretKey key, Protection protection) {
    byte[] secret = key.exportSecret();
    try {
      return Envelope.KEY.close(HexFormat.of().parseHex(key.id()), secret, protection);
    } finally {
      Arrays.fill(secret, (byte) 0);
    }
  }

  private <T> T read(Function<byte[], T> reader) {
    try {
      return reader.apply(Files.readAllBytes(path()));
    } catch (IOException | TacitException e) {
      throw new TacitException(
          forTables() ? ErrorCode.WRONG_KEY : ErrorCode.CONFIGURATION,
          "Cannot open the key file "
              + path()
              + ". "
              + (e instanceof TacitException ? e.getMessage() : e + ".")
              + (forTables()
                  ? " Keep the file: tables cannot be read without it. If it is damaged, restore"
                      + " it from a backup."
                  : " This key protects no stored data, so you may also delete the file to get a"
                      + " new one."),
          e);
    }
  }
}
