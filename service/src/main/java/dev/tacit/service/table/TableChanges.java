package dev.tacit.service.table;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.LoadReceipt;
import dev.tacit.service.access.Audit;
import dev.tacit.service.access.Caller;
import dev.tacit.service.access.Tenants;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Collector;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Lease;
import dev.tacit.service.store.Leases;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.service.web.Bodies;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Changes a table in one transaction: its version, who holds its blobs, and the audit log. */
@Component
public class TableChanges {
  private static final int MAX_TABLES = 10_000;

  private final Catalog catalog;
  private final Grants grants;
  private final Tenants tenants;
  private final Leases leases;
  private final Blobs blobs;
  private final Collector collector;
  private final Audit audit;
  private final ApplicationEventPublisher events;

  /** Published on this replica when a version of a table stops being the current one. */
  public record Superseded(Tenant tenant, long version) {}

  /** The outcome of an upload, and a digest of the request that it answers. */
  private record Settled(String request, LoadReceipt receipt) {}

  /** Makes a table's next version while no other change of the tenant runs. */
  interface Successor {
    /** Returns {@code current} itself to change nothing. */
    StoredTable of(@Nullable StoredTable current, long version);
  }

  TableChanges(
      Catalog catalog,
      Grants grants,
      Tenants tenants,
      Leases leases,
      Blobs blobs,
      Collector collector,
      Audit audit,
      ApplicationEventPublisher events) {
    this.catalog = catalog;
    this.grants = grants;
    this.tenants = tenants;
    this.leases = leases;
    this.blobs = blobs;
    this.collector = collector;
    this.audit = audit;
    this.events = events;
  }

  /**
   * Commits a version whose new blobs are an upload's. An upload commits once; a repeat gets the
   * first receipt.
   *
   * @param upload null if the version has no new blobs
   */
  LoadReceipt commit(
      Caller caller,
      @Nullable Lease upload,
      Object request,
      String action,
      String name,
      Successor successor) {
    return commit(caller, upload, request, action, name, successor, () -> {});
  }

  /** The same, with one more step in its transaction. */
  LoadReceipt commit(
      Caller caller,
      @Nullable Lease upload,
      Object request,
      String action,
      String name,
      Successor successor,
      Runnable then) {
    List<StoredTable> replaced = new ArrayList<>();
    LoadReceipt receipt =
        tenants.change(
            caller.tenant(),
            version -> {
              Optional<LoadReceipt> earlier =
                  Optional.ofNullable(upload).flatMap(lease -> earlier(lease, request));
              if (earlier.isPresent()) {
                return earlier.get();
              }
              StoredTable current = catalog.find(caller.tenant(), name).orElse(null);
              StoredTable next = successor.of(current, version);
              LoadReceipt made =
                  new LoadReceipt(
                      next.info(), current == null || !next.files().equals(current.files()));
              if (!next.equals(current)) {
                grants.requireOneUnit(caller.tenant(), next.info());
                swap(caller.tenant(), upload, current, next);
                audit.record(caller, action, next.info().name());
                Optional.ofNullable(current).ifPresent(replaced::add);
              }
              then.run();
              if (upload != null) {
                leases.settle(upload, new Settled(digest(request), made));
              }
              return made;
            });
    replaced.forEach(table -> superseded(caller.tenant(), table));
    return receipt;
  }

  /**
   * The receipt of an upload that has committed. Another request must not be taken for a repeat.
   */
  Optional<LoadReceipt> earlier(Lease upload, Object request) {
    Optional<Settled> settled = leases.outcome(upload, Settled.class);
    Bodies.require(
        settled.map(first -> first.request.equals(digest(request))).orElse(true),
        "The upload has made another change, and makes only one. Begin a new upload.");
    return settled.map(Settled::receipt);
  }

  private static String digest(Object request) {
    return Ids.sha256(Records.json(request));
  }

  /** Replaces a table's policy; with a version, only if that is still the current one. */
  TableInfo setPolicy(Caller caller, String name, @Nullable Long expected, Policy policy) {
    return commit(
            caller,
            null,
            policy,
            "set-policy",
            name,
            (current, version) -> {
              if (current == null) {
                throw notOwned(name);
              }
              if (expected != null && expected != current.info().version()) {
                throw TableInfo.changed(name);
              }
              return under(current, policy, version);
            })
        .table();
  }

  /**
   * Another policy makes a new version, since the plans made under the old one must not run again.
   */
  static StoredTable under(StoredTable table, Policy policy, long version) {
    return table.info().withPolicy(policy).equals(table.info())
        ? table
        : table.as(table.info().name(), version, policy);
  }

  void drop(Caller caller, String name) {
    Tenant tenant = caller.tenant();
    StoredTable dropped =
        tenants.change(
            tenant,
            version -> {
              StoredTable current = catalog.find(tenant, name).orElseThrow(() -> notOwned(name));
              Snapshot tables =
                  new Snapshot(catalog.list(tenant).stream().map(StoredTable::info).toList());
              tables.requireNoDependents(name);
              tables
                  .cubesOf(name)
                  .forEach(cube -> remove(caller, catalog.find(tenant, cube.name()).orElseThrow()));
              remove(caller, current);
              return current;
            });
    superseded(tenant, dropped);
  }

  void remove(Caller caller, StoredTable table) {
    catalog.remove(caller.tenant(), table.info().name());
    grants.revokeAll(caller.tenant(), table.info().name());
    retire(table, Set.of());
    audit.record(caller, "drop", table.info().name());
  }

  void swap(
      Tenant tenant, @Nullable Lease upload, @Nullable StoredTable current, StoredTable next) {
    if (current == null && catalog.count(tenant) >= MAX_TABLES) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The tenant is at the limit of " + MAX_TABLES + " tables. Drop some.");
    }
    Set<String> kept = current == null ? Set.of() : Set.copyOf(current.files());
    for (String file : next.files()) {
      if (!kept.contains(file) && (upload == null || !blobs.adopt(upload, file))) {
        throw Uploads.gone();
      }
    }
    if (current != null) {
      retire(current, Set.copyOf(next.files()));
    }
    if (next.manifest() != null) {
      grants.revokeAll(tenant, next.info().name());
    }
    catalog.put(tenant, next);
  }

  private void retire(StoredTable table, Set<String> kept) {
    table.files().stream()
        .filter(file -> !kept.contains(file))
        .forEach(
            file ->
                blobs.retire(
                    file, Catalog.lookupName(table.info().name()), table.info().version()));
  }

  void superseded(Tenant tenant, StoredTable table) {
    events.publishEvent(new Superseded(tenant, table.info().version()));
    collector.collectNow();
  }

  static TacitException notOwned(String name) {
    return name.contains(".")
        ? new TacitException(
            ErrorCode.FORBIDDEN,
            "A name with a dot is another tenant's table, which only its owner changes. Name one of"
                + " your own.")
        : TableInfo.unknown(name);
  }
}
