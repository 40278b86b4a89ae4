package dev.tacit.service.encrypted;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.table.TableFiles;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.springframework.stereotype.Component;

/**
 * The blobs of changes in progress. They belong to no table until a commit, and are deleted without
 * one.
 */
@Component
class Uploads {
  /** What a killed client leaves is deleted after this. */
  private static final Duration IDLE = Duration.ofHours(1);

  private final BlobStore blobs;
  private final TableFiles files;
  private final Cache<Key, Staged> uploads;

  private record Key(Tenant tenant, String id) {}

  private static final class Staged {
    final Set<String> names = new HashSet<>();
    boolean ended;
  }

  Uploads(BlobStore blobs, TableFiles files) {
    this.blobs = blobs;
    this.files = files;
    this.uploads =
        Caffeine.newBuilder()
            .expireAfterAccess(IDLE)
            .scheduler(Scheduler.systemScheduler())
            .<Key, Staged>evictionListener((key, staged, cause) -> end(requireNonNull(staged)))
            .build();
  }

  String begin(Tenant tenant) {
    String id = UUID.randomUUID().toString();
    uploads.put(new Key(tenant, id), new Staged());
    return id;
  }

  void put(Tenant tenant, String upload, String id, long checksum, InputStream body)
      throws IOException {
    Staged staged = find(tenant, upload);
    String name = TableFiles.encrypted(tenant, id);
    if (blobs.file(name).isPresent()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "Blob " + id + " exists, and blobs never change. Encrypt the chunk again.");
    }
    CheckedInputStream checked = new CheckedInputStream(body, new CRC32C());
    blobs.put(name, checked);
    synchronized (staged) {
      if (staged.ended || checked.getChecksum().getValue() != checksum) {
        files.discard(List.of(name));
        throw staged.ended
            ? gone()
            : new TacitException(
                ErrorCode.BAD_CIPHERTEXT,
                "Blob " + id + " was damaged on its way. Run the change again.");
      }
      staged.names.add(name);
    }
  }

  /**
   * Ends an upload. {@code commit} gets its blobs, and returns the table that now has some of them.
   */
  StoredTable commit(Tenant tenant, String upload, Function<Set<String>, StoredTable> commit) {
    Staged staged = find(tenant, upload);
    synchronized (staged) {
      if (staged.ended) {
        throw gone();
      }
      Set<String> names = new HashSet<>(staged.names);
      // After an unexpected failure the catalog may name them, so they wait for the next start.
      staged.names.clear();
      try {
        StoredTable table = commit.apply(names);
        table.files().forEach(names::remove);
        staged.names.addAll(names);
        return table;
      } catch (TacitException refusal) {
        staged.names.addAll(names);
        throw refusal;
      } finally {
        end(staged);
      }
    }
  }

  void abandon(Tenant tenant, String upload) {
    Optional.ofNullable(uploads.asMap().remove(new Key(tenant, upload))).ifPresent(this::end);
  }

  private void end(Staged staged) {
    synchronized (staged) {
      staged.ended = true;
      files.discard(staged.names);
      staged.names.clear();
    }
  }

  private Staged find(Tenant tenant, String upload) {
    return Optional.ofNullable(uploads.getIfPresent(new Key(tenant, upload)))
        .orElseThrow(Uploads::gone);
  }

  private static TacitException gone() {
    return new TacitException(
        ErrorCode.NOT_FOUND,
        "There is no such upload; one lasts an idle hour, and not over a restart. The table is as"
            + " it was, so run the change again.");
  }
}
