package dev.tacit.runtime.blob;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A blob store in a directory, which several processes may share. */
public final class DirectoryBlobStore implements BlobStore {
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*(/\\w[\\w.-]*)*");

  /** Left free, so that a catalog on the same disk can still record a query or a drop. */
  private static final long RESERVE_BYTES = 64_000_000;

  private final Path root;
  private final Path drafts;

  public DirectoryBlobStore(Path root) throws IOException {
    this.root = root.toAbsolutePath().normalize();
    this.drafts = Files.createDirectories(this.root.resolve(".drafts"));
  }

  @Override
  public long put(String name, InputStream content) throws IOException {
    Path target = resolve(name);
    Path draft = drafts.resolve(UUID.randomUUID().toString());
    try {
      long bytes = Files.copy(content, draft);
      if (drafts.toFile().getUsableSpace() < RESERVE_BYTES) {
        throw new IOException("No space left on device, but for its reserve");
      }
      sync(draft);
      Path directory = create(requireNonNull(target.getParent()));
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      sync(directory);
      return bytes;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public Optional<BlobFile> open(String name) throws IOException {
    return exists(name) ? Optional.of(new BlobFile(resolve(name), () -> {})) : Optional.empty();
  }

  @Override
  public boolean exists(String name) throws IOException {
    if (Files.isRegularFile(resolve(name))) {
      return true;
    }
    if (!Files.isDirectory(drafts)) {
      // A volume that has gone away says nothing about the blob.
      throw new IOException(root + " is not there");
    }
    return false;
  }

  @Override
  public void delete(String name) throws IOException {
    if (exists(name)) {
      Files.deleteIfExists(resolve(name));
    }
  }

  @Override
  public Path directory() {
    return root;
  }

  @Override
  public void removeDrafts(Instant idleSince) throws IOException {
    try (Stream<Path> files = Files.list(drafts)) {
      for (Path draft : files.toList()) {
        if (draft.toFile().lastModified() <= idleSince.toEpochMilli()) {
          Files.deleteIfExists(draft);
        }
      }
    }
  }

  @Override
  public void close() {}

  private Path resolve(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("not a blob name: " + name);
    }
    return root.resolve(name);
  }

  /** A new directory lasts through a power cut only once its parent is synced. */
  private static Path create(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      Path parent = create(requireNonNull(directory.getParent()));
      Files.createDirectories(directory);
      sync(parent);
    }
    return directory;
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
