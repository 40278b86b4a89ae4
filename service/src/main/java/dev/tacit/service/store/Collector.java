package dev.tacit.service.store;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Frees whatever no table or lease holds. Every step may be repeated, by any replica. */
@Component
public class Collector {
  private static final Logger LOG = LoggerFactory.getLogger(Collector.class);

  /** A write that is still under way would put its blob back after the deletion. */
  private static final Duration LONGEST_WRITE = Duration.ofHours(1);

  private final Records records;
  private final BlobStore store;
  private final Duration retention;
  private final Lock running = new ReentrantLock(true);

  public Collector(
      Records records, BlobStore store, ServiceSettings settings, BackgroundTasks background)
      throws IOException {
    this.records = records;
    this.store = store;
    this.retention = settings.duration(Setting.RETAIN_SECONDS);
    if (!settings.shared()) {
      // No other process writes here, so every unfinished write is dead.
      records.update("UPDATE blobs SET since = 0 WHERE state = 'WRITING'");
      store.removeDrafts(Instant.now());
    }
    background.every(
        Duration.ofSeconds(5), "collect unused blobs", () -> collect(Duration.ofMinutes(1)));
    background.every(
        LONGEST_WRITE,
        "remove drafts",
        () -> store.removeDrafts(Instant.now().minus(LONGEST_WRITE)));
  }

  /** Frees what a request has just let go of. The request has succeeded, whatever happens here. */
  public void collectNow() {
    try {
      collect(Duration.ofSeconds(1));
    } catch (IOException | RuntimeException e) {
      LOG.debug("Left for the next collection", e);
    }
  }

  private void collect(Duration patience) throws IOException {
    Instant end = Instant.now().plus(patience);
    if (!Uninterruptibles.tryLockUninterruptibly(running, patience)) {
      return;
    }
    try {
      mark();
      List<String> doomed;
      do {
        doomed = records.texts("SELECT name FROM blobs WHERE state = 'DOOMED' LIMIT 64");
        for (String name : doomed) {
          store.delete(name);
        }
        forget(doomed);
      } while (!doomed.isEmpty() && Instant.now().isBefore(end));
    } finally {
      running.unlock();
    }
  }

  private void forget(List<String> deleted) {
    records.atomically(
        () ->
            deleted.forEach(
                name ->
                    records.update("DELETE FROM blobs WHERE name = ? AND state = 'DOOMED'", name)));
  }

  private void mark() {
    long now = Records.now();
    records.update("DELETE FROM leases WHERE expires <= ?", now);
    records.update("DELETE FROM pins WHERE " + unleased("pins.lease"));
    records.update("DELETE FROM turns WHERE " + unleased("turns.lease"));
    records.update("DELETE FROM jobs WHERE " + unleased("jobs.lease"));
    records.update("DELETE FROM plans WHERE " + unleased("plans.replica"));
    records.update(
        "UPDATE blobs SET state = 'DOOMED' WHERE state IN ('STAGED', 'WRITING') AND (state ="
            + " 'STAGED' OR since < ?) AND "
            + unleased("blobs.lease"),
        now - LONGEST_WRITE.toMillis());
    records.update(
        "UPDATE blobs SET state = 'DOOMED' WHERE state = 'RETIRED' AND since <= ? AND NOT EXISTS"
            + " (SELECT 1 FROM pins p WHERE p.tenant = blobs.tenant AND p.lookup_name ="
            + " blobs.lookup_name AND p.version <= blobs.version)",
        now - retention.toMillis());
    records.update(
        "DELETE FROM table_versions WHERE "
            + unused("stored_tables")
            + " AND "
            + unused("pins")
            + " AND "
            + unleased("table_versions.upload"));
  }

  private static String unleased(String column) {
    return "NOT EXISTS (SELECT 1 FROM leases l WHERE l.id = " + column + ")";
  }

  private static String unused(String table) {
    return "NOT EXISTS (SELECT 1 FROM "
        + table
        + " u WHERE u.tenant = table_versions.tenant AND u.lookup_name = table_versions.lookup_name"
        + " AND u.version = table_versions.version)";
  }
}
