package dev.tacit.spark;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.blob.BlobFile;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.runtime.blob.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkFiles;

/** The service's storage, as an executor reads it. */
final class SharedBlobs {
  private static final Map<Storage, BlobStore> STORES = new HashMap<>();

  private SharedBlobs() {}

  static Optional<BlobFile> open(Storage storage, String name) {
    try {
      return store(storage).open(name);
    } catch (IOException e) {
      throw new TacitException(
          ErrorCode.UNAVAILABLE,
          "A Spark executor cannot read the storage. Give every executor the service's S3 server,"
              + " or its directory at the same path, and try again.",
          e);
    }
  }

  private static synchronized BlobStore store(Storage storage) throws IOException {
    BlobStore store = STORES.get(storage);
    if (store == null) {
      // Opening a directory would create it, and then every chunk would seem lost.
      if (storage.bucket() == null && !Files.isDirectory(Path.of(storage.directory()))) {
        throw new NoSuchFileException(storage.directory());
      }
      store = storage.open(Path.of(SparkFiles.getRootDirectory(), "tacit-cache"));
      STORES.put(storage, store);
    }
    return store;
  }
}
