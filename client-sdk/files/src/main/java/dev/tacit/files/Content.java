package dev.tacit.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** The bytes to load, which every pass reads from their start. */
public interface Content {
  /** What messages call it. */
  String name();

  InputStream open() throws IOException;

  /** Where DuckDB, which reads only by path, finds the bytes. */
  Path path() throws IOException;

  /** Differs once the bytes have changed. */
  Object stamp() throws IOException;

  static Content of(Path file) {
    return new SavedFile(file);
  }
}
