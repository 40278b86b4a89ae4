package dev.tacit.runtime.blob;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/**
 * A blob store in an S3 bucket. The engine and DuckDB read files, so blobs pass through a local
 * cache.
 */
public final class S3BlobStore implements BlobStore {
  private final S3Location location;
  private final DiskCache cache;
  private final S3Client client;

  public S3BlobStore(S3Location location, Path cacheDirectory, long cacheBytes) throws IOException {
    this.location = location;
    this.cache = new DiskCache(cacheDirectory, cacheBytes);
    S3ClientBuilder builder =
        S3Client.builder()
            .region(Region.of(location.region()))
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(Duration.ofSeconds(3))
                    .socketTimeout(Duration.ofSeconds(30)))
            // Not every S3 server knows the newer checksums; all of them check Content-MD5.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    if (location.endpoint() != null) {
      builder.endpointOverride(location.endpoint()).forcePathStyle(true);
    }
    if (location.accessKey() != null) {
      builder.credentialsProvider(
          StaticCredentialsProvider.create(
              AwsBasicCredentials.create(location.accessKey(), location.secretKey())));
    }
    this.client = builder.build();
  }

  @Override
  public long put(String name, InputStream content) throws IOException {
    Path file = cache.newFile();
    try {
      MessageDigest md5 = MessageDigest.getInstance("MD5");
      long bytes = Files.copy(new DigestInputStream(content, md5), file);
      String digest = Base64.getEncoder().encodeToString(md5.digest());
      client.putObject(
          request -> request.bucket(location.bucket()).key(key(name)).contentMD5(digest), file);
      cache.add(name, file).close();
      return bytes;
    } catch (IOException | SdkException | NoSuchAlgorithmException e) {
      Files.deleteIfExists(file);
      throw failure(e);
    } catch (RuntimeException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  @Override
  public Optional<BlobFile> open(String name) throws IOException {
    Optional<BlobFile> cached = cache.open(name);
    if (cached.isPresent()) {
      return cached;
    }
    Path file = cache.newFile();
    try (ResponseInputStream<GetObjectResponse> object =
        client.getObject(request -> request.bucket(location.bucket()).key(key(name)))) {
      long copied = Files.copy(object, file);
      Long length = object.response().contentLength();
      if (length != null && copied != length) {
        throw new IOException("The download of " + name + " ended early");
      }
    } catch (NoSuchKeyException e) {
      return Optional.empty();
    } catch (IOException | SdkException e) {
      Files.deleteIfExists(file);
      throw failure(e);
    }
    return Optional.of(cache.add(name, file));
  }

  @Override
  public boolean exists(String name) throws IOException {
    try {
      client.headObject(request -> request.bucket(location.bucket()).key(key(name)));
      return true;
    } catch (NoSuchKeyException e) {
      return false;
    } catch (SdkException e) {
      throw failure(e);
    }
  }

  @Override
  public void delete(String name) throws IOException {
    cache.remove(name);
    try {
      client.deleteObject(request -> request.bucket(location.bucket()).key(key(name)));
    } catch (SdkException e) {
      throw failure(e);
    }
  }

  @Override
  public Path directory() {
    return cache.directory();
  }

  @Override
  public void removeDrafts(Instant idleSince) {
    // An object is put in one request, so the bucket has none.
  }

  @Override
  public void close() {
    client.close();
  }

  private String key(String name) {
    return location.prefix() + name;
  }

  private IOException failure(Exception e) {
    return e instanceof IOException known
        ? known
        : new IOException(location + ": " + e.getMessage(), e);
  }
}
