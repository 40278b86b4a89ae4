package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import dev.tacit.protocol.wire.PrivateFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes advisory locks hold among the gateways that share a home. They lock ranges of one empty
 * file, which the system frees if a gateway dies. Each key has a range, in which each gateway has
 * one byte of its own: a shared lock takes that byte, and an exclusive one all the others. So a
 * holder goes from one kind to the other without letting go. It is not thread-safe.
 */
final class ReplicaLocks implements Closeable {
  private static final int RANGE_BITS = 22;

  private final long own = new SecureRandom().nextInt(1, (1 << RANGE_BITS) - 1);
  private final Map<Part, List<FileLock>> held = new HashMap<>();

  /** Null where the home cannot be written, and so is shared with no writer. */
  private final @Nullable FileChannel file;

  private record Part(List<Long> key, boolean shared) {}

  ReplicaLocks(Path home) {
    file = open(home.resolve("trust"));
  }

  private static @Nullable FileChannel open(Path folder) {
    try {
      PrivateFiles.createDirectories(folder);
      return FileChannel.open(
          folder.resolve(".advisory"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } catch (IOException e) {
      return null;
    }
  }

  /** Whether no other gateway stands in the way. */
  boolean tryLock(AdvisoryLocks.Lock lock) {
    Part part = new Part(lock.key(), lock.shared());
    if (file == null || held.containsKey(part)) {
      return true;
    }
    long start =
        Hashing.sha256().hashString(lock.key().toString(), UTF_8).asLong()
            >>> (RANGE_BITS + 2)
            << RANGE_BITS;
    long[] bounds =
        lock.shared() ? new long[] {own, own + 1} : new long[] {0, own, own + 1, 1 << RANGE_BITS};
    List<FileLock> taken = new ArrayList<>();
    try {
      for (int i = 0; i < bounds.length; i += 2) {
        FileLock range = file.tryLock(start + bounds[i], bounds[i + 1] - bounds[i], false);
        if (range == null) {
          return false;
        }
        taken.add(range);
      }
      held.put(part, taken);
      return true;
    } catch (OverlappingFileLockException e) {
      return false;
    } catch (IOException e) {
      throw unusable();
    } finally {
      if (!held.containsKey(part)) {
        release(taken);
      }
    }
  }

  /** Lets go of all but those. */
  void keep(Stream<AdvisoryLocks.Lock> locks) {
    Set<Part> kept =
        locks.map(lock -> new Part(lock.key(), lock.shared())).collect(Collectors.toSet());
    Sets.difference(held.keySet(), kept)
        .immutableCopy()
        .forEach(part -> release(requireNonNull(held.remove(part))));
  }

  private static void release(List<FileLock> ranges) {
    try {
      for (FileLock range : ranges) {
        if (range.isValid()) {
          range.release();
        }
      }
    } catch (IOException e) {
      throw unusable();
    }
  }

  private static PgException unusable() {
    return new PgException(
        "58030",
        "The gateway cannot lock a file in TACIT_HOME/trust. Its operator must put that on a file"
            + " system with locks.");
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
