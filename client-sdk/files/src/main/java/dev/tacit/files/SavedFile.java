package dev.tacit.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A user's own file, read where it lies. */
record SavedFile(@Override Path path) implements Content {
  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public InputStream open() throws IOException {
    return Files.newInputStream(path);
  }

  @Override
  public Object stamp() throws IOException {
    if (!Files.isRegularFile(path)) {
      throw Refusals.badFile(
          Files.exists(path)
              ? path + " is not a regular file. It is read twice, so save it as one file first."
              : "There is no file " + path + ". Check the path.");
    }
    return List.of(Files.size(path), Files.getLastModifiedTime(path));
  }
}
