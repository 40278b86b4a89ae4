package dev.tacit.protocol.wire;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Files that only their owner may read: keys and tokens. */
public final class PrivateFiles {
  private static final FileAttribute<Set<PosixFilePermission>> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

  private PrivateFiles() {}

  /** Creates a directory and its parents with mode 0700. */
  public static void createDirectories(Path directory) throws IOException {
    Files.createDirectories(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /**
   * After a crash the file is as it was, or as given. The caller holds a lock on its directory,
   * which has room for one draft.
   */
  public static void replace(Path file, byte[] content) throws IOException {
    Path draft = file.resolveSibling(".new");
    Files.deleteIfExists(draft);
    Files.write(
        Files.createFile(draft, OWNER_ONLY),
        content,
        StandardOpenOption.WRITE,
        StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel entries = FileChannel.open(file.resolveSibling(""))) {
      entries.force(true);
    }
  }

  /** Writes a whole file with mode 0600, unless another process got there first. */
  public static void createIfAbsent(Path file, byte[] content) throws IOException {
    Path directory = requireNonNull(file.toAbsolutePath().getParent());
    createDirectories(directory);
    Path draft = Files.createTempFile(directory, ".new", "", OWNER_ONLY);
    try {
      Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      // A link, unlike a rename, never replaces what is there.
      Files.createLink(file, draft);
      // A key must outlast a crash, since data may be stored under it next.
      try (FileChannel entries = FileChannel.open(directory)) {
        entries.force(true);
      }
    } catch (FileAlreadyExistsException e) {
      // The first writer wins, and the caller reads its file.
    } finally {
      Files.delete(draft);
    }
  }
}
