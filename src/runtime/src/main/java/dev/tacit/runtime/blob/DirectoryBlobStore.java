package dev.tacit.runtime.blob;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A blob store in a local directory, which one process uses at a time. */
public final class DirectoryBlobStore implements BlobStore {
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*(/\\w[\\w.-]*)*");

  private final Path root;
  private final Path drafts;

  /** Opens the directory and removes what interrupted writes left in it. */
  public DirectoryBlobStore(Path root) throws IOException {
    this.root = root.toAbsolutePath();
    this.drafts = Files.createDirectories(this.root.resolve(".drafts"));
    for (Path draft : filesUnder(drafts)) {
      Files.delete(draft);
    }
  }

  @Override
  public void put(String name, InputStream content) throws IOException {
    Path target = resolve(name);
    Path draft = drafts.resolve(UUID.randomUUID().toString());
    try {
      Files.copy(content, draft);
      sync(draft);
      Path directory = Files.createDirectories(requireNonNull(target.getParent()));
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      sync(directory);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public Optional<Path> file(String name) {
    return Optional.of(resolve(name)).filter(Files::isRegularFile);
  }

  @Override
  public List<String> list(String prefix) throws IOException {
    return filesUnder(resolve(prefix)).stream()
        .map(file -> root.relativize(file).toString())
        .sorted()
        .toList();
  }

  @Override
  public void delete(String name) throws IOException {
    Files.deleteIfExists(resolve(name));
  }

  private Path resolve(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("not a blob name: " + name);
    }
    return root.resolve(name);
  }

  private static List<Path> filesUnder(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
