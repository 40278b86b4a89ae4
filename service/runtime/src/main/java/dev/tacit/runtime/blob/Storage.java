package dev.tacit.runtime.blob;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where blobs lie, in a form that another process can open.
 *
 * @param directory for a store that is not in S3
 */
public record Storage(String directory, @Nullable S3Location bucket, long cacheBytes)
    implements Serializable {
  public BlobStore open(Path cache) throws IOException {
    return bucket == null
        ? new DirectoryBlobStore(Path.of(directory))
        : new S3BlobStore(bucket, cache, cacheBytes);
  }
}
