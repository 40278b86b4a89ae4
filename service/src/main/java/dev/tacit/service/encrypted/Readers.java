package dev.tacit.service.encrypted;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Collector;
import dev.tacit.service.store.Lease;
import dev.tacit.service.store.Leases;
import dev.tacit.service.store.Records;
import dev.tacit.service.table.Catalog;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.table.Tables;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Pins versions of encrypted tables, so that every request of one statement sees the same ones. */
@Component
public class Readers {
  private final Records records;
  private final Leases leases;
  private final Collector collector;
  private final Catalog catalog;
  private final Tables tables;
  private final Duration idle;

  Readers(
      Records records,
      Leases leases,
      Collector collector,
      Catalog catalog,
      Tables tables,
      ServiceSettings settings) {
    this.records = records;
    this.leases = leases;
    this.collector = collector;
    this.catalog = catalog;
    this.tables = tables;
    this.idle = settings.duration(Setting.IDLE_SECONDS);
  }

  String open(Tenant tenant, Map<String, Long> versions) {
    List<StoredTable> pinned = tables.pinned(tenant, versions);
    Lease reader = Lease.fresh(tenant, Lease.Kind.READER);
    records.atomically(
        () -> {
          leases.grant(reader, idle);
          pinned.stream()
              .filter(table -> table.manifest() != null)
              .forEach(table -> pin(reader, table));
        });
    try {
      // A version that is still current once it is pinned has lost no blob.
      tables.pinned(tenant, versions);
      return reader.id();
    } catch (TacitException e) {
      close(tenant, reader.id());
      throw e;
    }
  }

  public StoredTable find(Tenant tenant, String id, String table) {
    if (!leases.extend(new Lease(tenant, Lease.Kind.READER, id), idle)) {
      throw new TacitException(
          ErrorCode.STALE_PLAN,
          "There is no such reader; it was closed, or lay idle too long. Open another.");
    }
    return pinned(tenant, id, table);
  }

  /** Pins a reader's table for a job, which may outlast the reader. */
  public void share(String reader, StoredTable table, Lease job, Duration life) {
    records.atomically(
        () -> {
          leases.open(job, life);
          pin(job, table);
        });
    find(job.tenant(), reader, table.info().name());
  }

  /** The version that a reader or a job has pinned. */
  public StoredTable pinned(Tenant tenant, String lease, String table) {
    return records
        .number(
            "SELECT version FROM pins WHERE lease = ? AND tenant = ? AND lookup_name = ?",
            lease,
            tenant.id(),
            Catalog.lookupName(table))
        .flatMap(version -> catalog.version(tenant, version))
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.NOT_FOUND,
                    "The reader holds no encrypted table of that name. Name it when you open the"
                        + " reader."));
  }

  void close(Tenant tenant, String id) {
    leases.end(new Lease(tenant, Lease.Kind.READER, id));
    collector.collectNow();
  }

  private void pin(Lease lease, StoredTable table) {
    records.update(
        "INSERT INTO pins VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        lease.id(),
        lease.tenant().id(),
        Catalog.lookupName(table.info().name()),
        table.info().version());
  }
}
