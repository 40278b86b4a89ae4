package dev.tacit.runtime.blob;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Local copies of remote blobs. The least recently used go first, but never while they are open.
 */
final class DiskCache {
  private final Path directory;
  private final long budget;
  private final Map<String, Copy> copies = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;

  private static final class Copy {
    final Path file;
    final long bytes;
    // The cache is one of them.
    int holders = 1;

    Copy(Path file) {
      this.file = file;
      this.bytes = file.toFile().length();
    }
  }

  /** Starts empty, since a copy from before a crash may be torn. */
  DiskCache(Path directory, long budget) throws IOException {
    this.directory = Files.createDirectories(directory);
    this.budget = budget;
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
  }

  Path directory() {
    return directory;
  }

  Path newFile() {
    return directory.resolve(UUID.randomUUID().toString());
  }

  synchronized Optional<BlobFile> open(String name) {
    return Optional.ofNullable(copies.get(name)).map(this::hold);
  }

  /** Takes over a file from {@link #newFile}, and opens it. */
  synchronized BlobFile add(String name, Path file) {
    remove(name);
    Copy copy = new Copy(file);
    copies.put(name, copy);
    bytes += copy.bytes;
    BlobFile opened = hold(copy);
    trim();
    return opened;
  }

  synchronized void remove(String name) {
    Optional.ofNullable(copies.remove(name)).ifPresent(this::drop);
  }

  private BlobFile hold(Copy copy) {
    copy.holders++;
    return new BlobFile(copy.file, () -> release(copy));
  }

  private synchronized void release(Copy copy) {
    drop(copy);
    trim();
  }

  private void trim() {
    for (Iterator<Copy> oldest = copies.values().iterator(); bytes > budget && oldest.hasNext(); ) {
      Copy copy = oldest.next();
      if (copy.holders == 1) {
        oldest.remove();
        drop(copy);
      }
    }
  }

  private void drop(Copy copy) {
    if (--copy.holders == 0) {
      bytes -= copy.bytes;
      copy.file.toFile().delete();
    }
  }
}
