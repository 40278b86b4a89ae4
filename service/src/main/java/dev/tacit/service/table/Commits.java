package dev.tacit.service.table;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.LogHead;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.service.access.Audit;
import dev.tacit.service.access.Caller;
import dev.tacit.service.access.Tenants;
import dev.tacit.service.store.Ids;
import dev.tacit.service.store.Lease;
import dev.tacit.service.store.Leases;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Makes a {@link Commit} in one transaction of the catalog. */
@Component
class Commits {
  /** Longer than a client repeats a request. */
  private static final Duration REMEMBERED = Duration.ofMinutes(30);

  private final Catalog catalog;
  private final TableChanges changes;
  private final Tenants tenants;
  private final Leases leases;
  private final Uploads uploads;
  private final Logs logs;
  private final Turns turns;
  private final Audit audit;

  Commits(
      Catalog catalog,
      TableChanges changes,
      Tenants tenants,
      Leases leases,
      Uploads uploads,
      Logs logs,
      Turns turns,
      Audit audit) {
    this.catalog = catalog;
    this.changes = changes;
    this.tenants = tenants;
    this.leases = leases;
    this.uploads = uploads;
    this.logs = logs;
    this.turns = turns;
    this.audit = audit;
  }

  void commit(Caller caller, Commit commit) {
    check(commit);
    Tenant tenant = caller.tenant();
    Lease receipt = new Lease(tenant, Lease.Kind.COMMIT, commit.id());
    List<StoredTable> replaced =
        tenants.change(
            tenant,
            version -> {
              if (leases.isOpen(receipt)) {
                return List.of();
              }
              leases.open(receipt, REMEMBERED);
              List<StoredTable> ended = new ArrayList<>();
              commit.tables().forEach(table -> apply(caller, commit, table).ifPresent(ended::add));
              checkNeighbours(tenant, commit);
              return ended;
            });
    replaced.forEach(table -> changes.superseded(tenant, table));
  }

  /** Returns the version that ends. */
  private Optional<StoredTable> apply(Caller caller, Commit commit, Commit.Table change) {
    Tenant tenant = caller.tenant();
    Catalog.Listing listed = catalog.listing(tenant, change.name());
    StoredTable current = listed.tables().stream().findFirst().orElse(null);
    if (!Objects.equals(change.version(), current == null ? null : current.info().version())
        || !change.log().equals(listed.logs().values().stream().findFirst().orElse(LogHead.EMPTY))
        || (change.changes() && turns.isTaken(tenant, change.name(), commit.turn()))) {
      throw TableInfo.changed(change.name());
    }
    StoredTable next = change.drop() ? null : current;
    if (change.staged() != null) {
      Lease upload = uploads.find(tenant, String.valueOf(commit.upload()));
      next = catalog.staged(upload, change.staged()).orElseThrow(Uploads::gone);
      require(Catalog.lookupName(next.info().name()).equals(Catalog.lookupName(change.name())));
      changes.swap(tenant, upload, current, next);
    } else if (change.drop() && current != null) {
      changes.remove(caller, current);
    }
    if (change.record() != null) {
      require(next != null && next.manifest() != null);
      logs.append(tenant, change.name(), change.record().id(), decode(change.record().bytes()));
    }
    if (next != null && change.changes()) {
      audit.record(caller, "commit", next.info().name());
    }
    return change.drop() || change.staged() != null
        ? Optional.ofNullable(current)
        : Optional.empty();
  }

  /**
   * No view may lose its table, and two tables must not give one code of a shared dictionary to
   * different values.
   */
  private void checkNeighbours(Tenant tenant, Commit commit) {
    if (commit.tables().stream().noneMatch(change -> change.drop() || change.staged() != null)) {
      return;
    }
    Snapshot after = new Snapshot(catalog.list(tenant).stream().map(StoredTable::info).toList());
    List<TableInfo> others =
        after.tables().stream()
            .filter(
                table ->
                    commit.tables().stream()
                        .noneMatch(change -> change.name().equalsIgnoreCase(table.name())))
            .toList();
    for (Commit.Table change : commit.tables()) {
      if (change.staged() != null) {
        Manifest manifest =
            requireNonNull(catalog.find(tenant, change.name()).orElseThrow().manifest());
        if (!manifest.shape().peerVersions(others).equals(change.peers())) {
          throw TableInfo.changed(change.name());
        }
      } else if (change.drop()) {
        after.requireNoDependents(change.name());
      }
    }
  }

  private static void check(Commit commit) {
    require(
        Ids.valid(commit.id())
            && commit.tables() != null
            && (commit.turn() == null || Ids.valid(commit.turn())));
    for (Commit.Table change : commit.tables()) {
      require(
          change != null
              && change.name() != null
              && change.log() != null
              && change.peers() != null
              && !(change.drop() && change.staged() != null)
              && (change.record() == null
                  || (Ids.valid(change.record().id()) && change.record().bytes() != null)));
      if (change.name().contains(".")) {
        throw TableChanges.notOwned(change.name());
      }
    }
  }

  private static byte[] decode(String base64) {
    try {
      return Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static void require(boolean sound) {
    if (!sound) {
      throw malformed();
    }
  }

  private static TacitException malformed() {
    return new TacitException(
        ErrorCode.BAD_REQUEST,
        "The commit is malformed. Make it with a Tacit client of this version.");
  }
}
