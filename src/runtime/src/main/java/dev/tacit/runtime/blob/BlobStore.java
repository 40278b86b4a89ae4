package dev.tacit.runtime.blob;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Immutable files by name. A name is a path of plain segments that begins with the tenant. */
public interface BlobStore {
  /** Stores the content durably and whole, or not at all. */
  void put(String name, InputStream content) throws IOException;

  /** The blob as a file of this machine, which lasts until the blob is deleted. */
  Optional<Path> file(String name);

  /** The names under a prefix, itself made of whole segments. */
  List<String> list(String prefix) throws IOException;

  void delete(String name) throws IOException;
}
