package dev.tacit.sdk.key;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Excludes other threads and other processes. The system frees it if its holder dies. */
final class LockFile implements AutoCloseable {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /**
   * The system's locks belong to the process, and closing any channel of a file frees them, so only
   * one thread may have the file open.
   */
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private LockFile(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Calls {@code waiting}, which may throw to give up, each time that it finds the lock taken. */
  static LockFile acquire(Path directory, String name, Runnable waiting) throws IOException {
    Path file = directory.toRealPath().resolve(name);
    while (true) {
      LockFile lock = OPEN.add(file) ? attempt(file) : null;
      if (lock != null) {
        return lock;
      }
      waiting.run();
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private static @Nullable LockFile attempt(Path file) throws IOException {
    FileChannel channel = null;
    boolean held = false;
    try {
      channel =
          FileChannel.open(
              file,
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              KeyDirectory.OWNER_ONLY);
      held = channel.tryLock() != null;
      return held ? new LockFile(file, channel) : null;
    } finally {
      if (!held) {
        release(file, channel);
      }
    }
  }

  private static void release(Path file, @Nullable FileChannel channel) {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      OPEN.remove(file);
    }
  }

  @Override
  public void close() {
    release(file, channel);
  }
}
