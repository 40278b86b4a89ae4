package dev.tacit.service.store;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.blob.BlobFile;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.service.tenant.Busy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * The blob store, with a record of who holds each blob. A blob is WRITING, then STAGED under a
 * lease, then LIVE in a table, then RETIRED, and DOOMED once nothing holds it. One with no record
 * is never deleted, so a lost or old catalog cannot destroy data.
 */
@Component
public class Blobs {
  private final Records records;
  private final BlobStore store;

  public Blobs(Records records, BlobStore store) {
    this.records = records;
    this.store = store;
  }

  /** Stores a blob under a lease. It may be sent again under the same lease, but under no other. */
  public void stage(Lease lease, String name, InputStream content) {
    long since = Records.now();
    int claimed =
        records.update(
            "INSERT INTO blobs (name, tenant, state, since, lease) VALUES (?, ?, 'WRITING', ?, ?)"
                + " ON CONFLICT (name) DO UPDATE SET state = 'WRITING', since = excluded.since"
                + " WHERE blobs.lease = excluded.lease AND blobs.state IN ('WRITING', 'STAGED')",
            name,
            lease.tenant().id(),
            since,
            lease.id());
    if (claimed == 0) {
      throw records.texts("SELECT state FROM blobs WHERE name = ?", name).stream()
              .allMatch("DOOMED"::equals)
          ? new Busy("An earlier blob of that name is being deleted.", 1)
          : new TacitException(
              ErrorCode.BAD_REQUEST,
              "That blob exists, and blobs never change. Encrypt the chunk again.");
    }
    try {
      long bytes = store.put(name, content);
      records.update(
          "UPDATE blobs SET state = 'STAGED', bytes = ? WHERE name = ? AND lease = ? AND state ="
              + " 'WRITING'",
          bytes,
          name,
          lease.id());
    } catch (IOException e) {
      throw Outages.of(e);
    } catch (TacitException refusal) {
      // This write is over, so the collector need not wait for it.
      records.update(
          "UPDATE blobs SET since = 0 WHERE name = ? AND state = 'WRITING' AND since = ?",
          name,
          since);
      throw refusal;
    }
  }

  /** The size of each whole blob of a lease. */
  public Map<String, Long> staged(Lease lease) {
    return records
        .list(
            "SELECT name, bytes FROM blobs WHERE lease = ? AND state = 'STAGED'",
            (row, n) -> Map.entry(row.getString(1), row.getLong(2)),
            lease.id())
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Gives a staged blob to a table, unless the lease has lost it. */
  public boolean adopt(Lease lease, String name) {
    return records.update(
            "UPDATE blobs SET state = 'LIVE', lease = NULL WHERE name = ? AND lease = ? AND state ="
                + " 'STAGED'",
            name,
            lease.id())
        == 1;
  }

  /** Takes a blob from a table, whose last version with it is given. */
  public void retire(String name, String lookupName, long version) {
    records.update(
        "UPDATE blobs SET state = 'RETIRED', since = ?, lookup_name = ?, version = ? WHERE name ="
            + " ?",
        Records.now(),
        lookupName,
        version,
        name);
  }

  /** Gives up a staged blob before its lease ends. */
  public void discard(String name) {
    records.update("UPDATE blobs SET state = 'DOOMED' WHERE name = ? AND state = 'STAGED'", name);
  }

  public Optional<BlobFile> open(String name) {
    try {
      return store.open(name);
    } catch (IOException e) {
      throw Outages.of(e);
    }
  }

  public Optional<byte[]> read(String name) {
    return open(name)
        .map(
            opened -> {
              try (opened) {
                return Files.readAllBytes(opened.path());
              } catch (IOException e) {
                throw Outages.of(e);
              }
            });
  }
}
