package dev.tacit.service.table;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.service.access.Tenant;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * The blobs of tables. One that has left its table is deleted once no reader holds a version with
 * it.
 */
@Component
public class TableFiles {
  private static final Logger LOG = LoggerFactory.getLogger(TableFiles.class);

  private final BlobStore blobs;
  private final Set<Hold> holds = new HashSet<>();
  private final Set<String> doomed = new HashSet<>();

  /** Keeps the blobs of a version until it is closed. */
  public final class Hold implements AutoCloseable {
    private final StoredTable table;

    private Hold(StoredTable table) {
      this.table = table;
    }

    public StoredTable table() {
      return table;
    }

    @Override
    public void close() {
      synchronized (TableFiles.this) {
        holds.remove(this);
        discard(List.of());
      }
    }
  }

  TableFiles(BlobStore blobs) {
    this.blobs = blobs;
  }

  static String folder(Tenant tenant) {
    return tenant.id() + "/tables";
  }

  /** The blob with a chunk or dictionary of an encrypted table. */
  public static String encrypted(Tenant tenant, String id) {
    if (!id.matches("[0-9a-f]{32}")) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST, "Not a blob's id. Give 32 lower-case hexadecimal digits.");
    }
    return folder(tenant) + "/" + id + ".chunk";
  }

  public synchronized Hold hold(StoredTable table) {
    Hold hold = new Hold(table);
    holds.add(hold);
    return hold;
  }

  public synchronized void discard(Collection<String> names) {
    doomed.addAll(names);
    if (doomed.isEmpty()) {
      return;
    }
    Set<String> free = new HashSet<>(doomed);
    holds.forEach(hold -> hold.table.files().forEach(free::remove));
    doomed.removeAll(free);
    for (String name : free) {
      try {
        blobs.delete(name);
      } catch (IOException e) {
        LOG.warn("Cannot delete {}; the next start will", name, e);
      }
    }
  }
}
