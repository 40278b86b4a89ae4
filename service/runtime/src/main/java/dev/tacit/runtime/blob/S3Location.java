package dev.tacit.runtime.blob;

import java.io.Serializable;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Where blobs lie in S3.
 *
 * @param prefix empty, or segments that end with a slash
 * @param endpoint null for Amazon's own
 * @param accessKey null, with the secret key, to use the AWS SDK's default chain
 */
public record S3Location(
    String bucket,
    String prefix,
    @Nullable URI endpoint,
    String region,
    @Nullable String accessKey,
    @Nullable String secretKey)
    implements Serializable {
  @Override
  public String toString() {
    return "s3://" + bucket + "/" + prefix;
  }
}
