package dev.tacit.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.wire.PrivateFiles;
import dev.tacit.service.config.ServiceSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.springframework.util.FileSystemUtils;

/** Holds a data directory for one service, and checks its format version. */
final class DataDirectory implements AutoCloseable {
  private static final String FORMAT = "1";

  private final FileChannel lock;

  private DataDirectory(FileChannel lock) {
    this.lock = lock;
  }

  static DataDirectory open(ServiceSettings settings) {
    Path directory = settings.dataDirectory();
    try {
      Path marker = directory.resolve("format");
      if (!Files.exists(marker)) {
        PrivateFiles.createIfAbsent(marker, (FORMAT + "\n").getBytes(UTF_8));
      }
      String format = Files.readString(marker).strip();
      if (!format.equals(FORMAT)) {
        throw new TacitException(
            ErrorCode.CONFIGURATION,
            directory
                + " has data format "
                + format
                + ", and this build reads format "
                + FORMAT
                + ". Upgrade Tacit, or choose another --data-dir.");
      }
      FileChannel channel =
          FileChannel.open(
              directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!acquire(channel)) {
        channel.close();
        throw new TacitException(
            ErrorCode.CONFIGURATION,
            "Another service is using " + directory + ". Stop it, or choose another --data-dir.");
      }
      FileSystemUtils.deleteRecursively(settings.scratch());
      Files.createDirectories(settings.scratch());
      return new DataDirectory(channel);
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          "Cannot use " + directory + " (" + e + "). Choose a writable --data-dir.",
          e);
    }
  }

  private static boolean acquire(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
