package dev.tacit.runtime.blob;

import java.nio.file.Path;

/** A blob as a file of this machine, which lasts until it is closed or the blob is deleted. */
public record BlobFile(Path path, Runnable release) implements AutoCloseable {
  @Override
  public void close() {
    release.run();
  }
}
