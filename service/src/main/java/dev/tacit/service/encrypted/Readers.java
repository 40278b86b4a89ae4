package dev.tacit.service.encrypted;

import com.google.common.collect.Maps;
import dev.tacit.protocol.encrypted.Held;
import dev.tacit.protocol.encrypted.Versions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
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
import dev.tacit.service.web.Bodies;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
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

  Held open(Tenant tenant, Versions wanted) {
    Map<String, Long> versions = wanted.tables();
    if (versions == null) {
      return openAll(tenant);
    } else if (!wanted.holders().isEmpty()) {
      return openHeld(tenant, versions, wanted.holders());
    }
    String reader = hold(tenant, tables.pinned(tenant, versions));
    Catalog.Listing listing = catalog.listing(tenant);
    try {
      // A version that is still current once it is pinned has lost no blob, and that is its log.
      Set<String> names =
          tables.pinned(tenant, versions).stream()
              .map(table -> table.info().name())
              .collect(Collectors.toSet());
      List<TableInfo> cubes =
          new Snapshot(listing.tables().stream().map(StoredTable::info).toList())
              .cubesWithin(names);
      return new Held(
          reader, new Snapshot(cubes, null, Maps.filterKeys(listing.logs(), names::contains)));
    } catch (TacitException e) {
      close(tenant, reader);
      throw e;
    }
  }

  private Held openAll(Tenant tenant) {
    while (true) {
      List<StoredTable> pinned =
          catalog.list(tenant).stream().filter(table -> table.manifest() != null).toList();
      String reader = hold(tenant, pinned);
      Snapshot snapshot = tables.snapshot(tenant);
      if (snapshot.tables().stream()
          .filter(table -> table.encryption() != null)
          .map(TableInfo::version)
          .toList()
          .equals(pinned.stream().map(table -> table.info().version()).toList())) {
        return new Held(reader, snapshot);
      }
      close(tenant, reader);
    }
  }

  /** For a transaction, which knows where its logs end. */
  private Held openHeld(Tenant tenant, Map<String, Long> versions, List<String> holders) {
    Bodies.require(
        holders.size() <= 2, "A transaction has a reader and an upload. Name no more holders.");
    Set<Long> kept = new HashSet<>();
    for (String holder : holders) {
      if (!leases.extend(new Lease(tenant, Lease.Kind.READER, holder), idle)
          && !leases.extend(new Lease(tenant, Lease.Kind.UPLOAD, holder), idle)) {
        throw gone();
      }
      kept.addAll(
          records.list(
              "SELECT version FROM pins WHERE lease = ? UNION ALL SELECT version FROM"
                  + " table_versions WHERE tenant = ? AND upload = ?",
              (row, n) -> row.getLong(1),
              holder,
              tenant.id(),
              holder));
    }
    List<StoredTable> pinned = new ArrayList<>();
    versions.forEach(
        (name, version) ->
            pinned.add(
                Optional.ofNullable(version)
                    .filter(kept::contains)
                    .flatMap(number -> catalog.version(tenant, number))
                    .orElseThrow(() -> TableInfo.changed(name))));
    return new Held(hold(tenant, pinned), new Snapshot(List.of()));
  }

  private String hold(Tenant tenant, List<StoredTable> pinned) {
    Lease reader = Lease.fresh(tenant, Lease.Kind.READER);
    records.atomically(
        () -> {
          leases.grant(reader, idle);
          pinned.stream()
              .filter(table -> table.manifest() != null)
              .forEach(table -> pin(reader, table));
        });
    return reader.id();
  }

  private static TacitException gone() {
    return new TacitException(
        ErrorCode.STALE_PLAN,
        "There is no such reader; it was closed, or lay idle too long. Open another.");
  }

  public StoredTable find(Tenant tenant, String id, String table) {
    if (!leases.extend(new Lease(tenant, Lease.Kind.READER, id), idle)) {
      throw gone();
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
