package dev.tacit.sdk.key;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.Json;
import dev.tacit.protocol.wire.PrivateFiles;
import dev.tacit.sdk.trust.TrustRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A file for each record, shared by all processes on one home. It lies beside the keys, since those
 * may be mounted read-only. Every write is atomic and durable, so reading needs no lock.
 */
public final class TrustDirectory implements TrustRecords {
  private final Path path;

  private TrustDirectory(Path path) {
    this.path = path;
  }

  /** A client that cannot write there remembers what is new for as long as it runs. */
  public static TrustRecords in(Path home) {
    TrustDirectory files = new TrustDirectory(home.toAbsolutePath().resolve("trust"));
    Path nearest = files.path;
    while (!Files.exists(nearest)) {
      nearest = requireNonNull(nearest.getParent());
    }
    if (!Files.isDirectory(nearest)) {
      return new TrustRecords.Volatile();
    }
    return Files.isWritable(nearest) ? files : new TrustRecords.Volatile(files);
  }

  @Override
  public <T> @Nullable T read(String name, Class<T> type) {
    Path file = file(name);
    try {
      return Json.read(Files.readAllBytes(file), type, ErrorCode.CONFIGURATION);
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      throw unusable(e);
    } catch (TacitException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          file + " is damaged. It holds no key: delete it, and what it recorded is forgotten.",
          e);
    }
  }

  @Override
  public <T> void update(String name, Class<T> type, UnaryOperator<@Nullable T> change) {
    try {
      Path folder = file(name).resolveSibling("");
      if (!Files.isDirectory(folder)) {
        PrivateFiles.createDirectories(folder);
      }
      try (LockFile unused = LockFile.acquire(path, ".lock", () -> {})) {
        T old = read(name, type);
        T next = change.apply(old);
        if (next == null) {
          Files.deleteIfExists(file(name));
        } else if (!Objects.equals(next, old)) {
          PrivateFiles.replace(file(name), Json.write(next));
        }
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private Path file(String name) {
    return path.resolve("v1").resolve(name + ".json");
  }

  private TacitException unusable(IOException cause) {
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "Cannot keep the versions of tables in "
            + path
            + ". Make it a writable directory with free space, or set TACIT_HOME to one.",
        cause);
  }
}
