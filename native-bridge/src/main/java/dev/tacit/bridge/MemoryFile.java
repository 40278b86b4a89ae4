package dev.tacit.bridge;

import java.nio.file.Path;
import java.util.Optional;

/** A file that is on no disk and in no folder, for code that reads only by path. */
public final class MemoryFile extends Handle {
  private MemoryFile(long created) {
    super(() -> created);
  }

  /** Empty where the system has no such files. */
  public static Optional<MemoryFile> create() {
    long created = Engine.call(MemoryFile::newFile);
    return created == 0 ? Optional.empty() : Optional.of(new MemoryFile(created));
  }

  /** It holds for this process, until this is closed. */
  public Path path() {
    return Path.of("/proc/self/fd/" + call(MemoryFile::descriptor));
  }

  private static native long newFile();

  private static native int descriptor(long handle);
}
