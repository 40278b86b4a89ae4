package dev.tacit.runtime.blob;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** Immutable files by name. A name is a path of plain segments that begins with the tenant. */
public interface BlobStore extends Closeable {
  /** Stores the content durably and whole, or not at all, and returns its size. */
  long put(String name, InputStream content) throws IOException;

  Optional<BlobFile> open(String name) throws IOException;

  /** Asks the store itself, and no cache. */
  boolean exists(String name) throws IOException;

  void delete(String name) throws IOException;

  /** The directory that holds every file that {@link #open} gives. */
  Path directory();

  /** Removes what interrupted writes left, if they have not advanced since that time. */
  void removeDrafts(Instant idleSince) throws IOException;
}
