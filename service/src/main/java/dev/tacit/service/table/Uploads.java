package dev.tacit.service.table;

import com.google.common.io.ByteSource;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.blob.BlobFile;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Collector;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Lease;
import dev.tacit.service.store.Leases;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.service.web.Bodies;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/**
 * The blobs of changes in progress. They belong to no table until a commit, and are deleted without
 * one.
 */
@Component
public class Uploads {
  private final Leases leases;
  private final Blobs blobs;
  private final Collector collector;
  private final Duration idle;
  private final long fileBytes;

  Uploads(Leases leases, Blobs blobs, Collector collector, ServiceSettings settings) {
    this.leases = leases;
    this.blobs = blobs;
    this.collector = collector;
    this.idle = settings.duration(Setting.IDLE_SECONDS);
    this.fileBytes = settings.bytes(Setting.FILE_MB);
  }

  /** The name of an uploaded blob, such as a chunk or dictionary of an encrypted table. */
  public static String blob(Tenant tenant, @Nullable String id) {
    Bodies.require(Ids.valid(id), "Not a blob's id. Give 32 lower-case hexadecimal digits.");
    return tenant.id() + "/tables/" + id + ".chunk";
  }

  Lease begin(Tenant tenant) {
    return leases.grant(tenant, Lease.Kind.UPLOAD, idle);
  }

  Lease find(Tenant tenant, String id) {
    Lease upload = new Lease(tenant, Lease.Kind.UPLOAD, id);
    if (!leases.extend(upload, idle)) {
      throw gone();
    }
    return upload;
  }

  /** Runs a change that needs an upload only for its own length. */
  <T> T within(Tenant tenant, Function<Lease, T> change) {
    Lease upload = begin(tenant);
    try {
      return change.apply(upload);
    } finally {
      try {
        end(tenant, upload.id());
      } catch (DataAccessException e) {
        // The lease expires by itself, and the change's own outcome matters more.
      }
    }
  }

  /** The checksum is tested before the blob takes its name, so that a repeat cannot damage it. */
  void put(Lease upload, String id, long checksum, InputStream body) {
    InputStream checked =
        new CheckedInputStream(bounded(body), new CRC32C()) {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int read = super.read(into, offset, length);
            if (read < 0 && getChecksum().getValue() != checksum) {
              throw new TacitException(
                  ErrorCode.BAD_CIPHERTEXT,
                  "Blob " + id + " was damaged on its way. Run the change again.");
            }
            return read;
          }
        };
    blobs.stage(upload, blob(upload.tenant(), id), checked);
  }

  /** Stores a Parquet file under a new name, which it returns. */
  String putParquet(Lease upload, InputStream parquet) {
    String name = upload.tenant().id() + "/tables/" + Ids.random() + ".parquet";
    blobs.stage(upload, name, bounded(parquet));
    return name;
  }

  /** The blobs of an upload one after another, each opened when it is reached. */
  InputStream joined(Lease upload, List<String> ids) throws IOException {
    Set<String> staged = blobs.staged(upload).keySet();
    List<String> names = ids.stream().map(id -> blob(upload.tenant(), id)).toList();
    Bodies.require(
        staged.containsAll(names) && Set.copyOf(names).size() == names.size(),
        "A part is not in this upload, or is named twice. Upload each part first.");
    return ByteSource.concat(
            names.stream()
                .map(
                    name ->
                        new ByteSource() {
                          @Override
                          public InputStream openStream() throws IOException {
                            // An open file outlasts its place in the cache.
                            try (BlobFile part = blobs.open(name).orElseThrow(Uploads::gone)) {
                              return Files.newInputStream(part.path());
                            }
                          }
                        })
                .toList())
        .openStream();
  }

  void end(Tenant tenant, String id) {
    leases.end(new Lease(tenant, Lease.Kind.UPLOAD, id));
    collector.collectNow();
  }

  private InputStream bounded(InputStream body) {
    return Bodies.bounded(body, fileBytes, "a file (" + Setting.FILE_MB.variable() + ")");
  }

  static TacitException gone() {
    return new TacitException(
        ErrorCode.NOT_FOUND,
        "There is no such upload; it was ended, or lay idle too long. Run the change again.");
  }
}
