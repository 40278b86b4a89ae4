package dev.tacit.service.table;

import dev.tacit.planner.algebra.SqlWriter;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.LoadMode;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.protocol.wire.LoadReceipt;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.table.ParquetInspector.Contents;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/**
 * Loads public tables and sets their policies, and drops any table. A change is one swap in the
 * catalog, so it happens whole or not at all.
 */
@Component
public class Tables {

  private final Catalog catalog;
  private final BlobStore blobs;
  private final TableFiles files;
  private final Database database;
  private final ApplicationEventPublisher events;

  /** Published when a version of a table stops being the current one. */
  public record Superseded(Tenant tenant, long version) {}

  Tables(
      Catalog catalog,
      BlobStore blobs,
      TableFiles files,
      Database database,
      ApplicationEventPublisher events)
      throws IOException {
    this.catalog = catalog;
    this.blobs = blobs;
    this.files = files;
    this.database = database;
    this.events = events;
    removeOrphans(Tenant.DEFAULT);
  }

  /** A load that was killed can leave a file that no table names. */
  private void removeOrphans(Tenant tenant) throws IOException {
    Set<String> used =
        catalog.list(tenant).stream()
            .flatMap(table -> table.files().stream())
            .collect(Collectors.toSet());
    Set<String> present = Set.copyOf(blobs.list(TableFiles.folder(tenant)));
    // An empty catalog, or one that names a missing file, may be lost or old; then the files are
    // all that is left.
    if (!used.isEmpty() && present.containsAll(used)) {
      files.discard(present.stream().filter(blob -> !used.contains(blob)).toList());
    }
  }

  Snapshot snapshot(Tenant tenant) {
    return new Snapshot(catalog.list(tenant).stream().map(StoredTable::info).toList());
  }

  StoredTable get(Tenant tenant, String name) {
    return catalog.find(tenant, name).orElseThrow(() -> TableInfo.unknown(name));
  }

  /** The tables at the given versions, which must be the current ones. */
  public List<StoredTable> pinned(Tenant tenant, Map<String, Long> versions) {
    return versions.entrySet().stream()
        .map(
            pin ->
                catalog
                    .find(tenant, pin.getKey())
                    .filter(table -> Objects.equals(table.info().version(), pin.getValue()))
                    .orElseThrow(() -> TableInfo.changed(pin.getKey())))
        .toList();
  }

  /** The SQL that reads a table. */
  public String relation(StoredTable table) {
    return Database.relation(
        table.info().columns(), table.files().stream().map(this::file).toList());
  }

  /** A load only adds to the policy of the table that it appends to or replaces. */
  LoadReceipt load(
      Tenant tenant,
      String name,
      LoadMode mode,
      @Nullable String batch,
      Policy policy,
      InputStream parquet)
      throws IOException {
    TableInfo.checkName(name);
    TableInfo.checkBatch(batch);
    String blob = TableFiles.folder(tenant) + "/" + UUID.randomUUID() + ".parquet";
    blobs.put(blob, parquet);
    try {
      Contents contents = ParquetInspector.inspect(database, file(blob));
      while (true) {
        StoredTable current = catalog.find(tenant, name).orElse(null);
        if (current != null && batch != null && current.batches().contains(batch)) {
          // The rows are there already, but perhaps not under the policy that this load asks for.
          Optional<TableInfo> held =
              changePolicy(tenant, current, current.info().policy().and(policy));
          if (held.isPresent()) {
            return new LoadReceipt(held.get(), false);
          }
          continue;
        }
        StoredTable added =
            new StoredTable(
                StoredTable.FORMAT,
                new TableInfo(name, catalog.nextVersion(), contents.rows(), contents.columns())
                    .withPolicy(policy),
                List.of(blob),
                Stream.ofNullable(batch).toList(),
                null);
        StoredTable next = successor(current, added, mode);
        if (commit(tenant, name, current, next)) {
          return new LoadReceipt(next.info(), true);
        }
      }
    } finally {
      if (catalog.find(tenant, name).filter(table -> table.files().contains(blob)).isEmpty()) {
        blobs.delete(blob);
      }
    }
  }

  /** Replaces a table's policy; with a version, only if that is still the current one. */
  TableInfo setPolicy(Tenant tenant, String name, @Nullable Long version, Policy policy) {
    while (true) {
      StoredTable current = get(tenant, name);
      if (version != null && version != current.info().version()) {
        throw TableInfo.changed(name);
      }
      Optional<TableInfo> changed = changePolicy(tenant, current, policy);
      if (changed.isPresent()) {
        return changed.get();
      }
    }
  }

  /** The table under the policy, or nothing if {@code current} no longer is. */
  private Optional<TableInfo> changePolicy(Tenant tenant, StoredTable current, Policy policy) {
    TableInfo old = current.info();
    if (old.withPolicy(policy).equals(old)) {
      return Optional.of(old);
    }
    // A new version, since the plans made under the old policy must not run again.
    TableInfo info =
        new TableInfo(old.name(), catalog.nextVersion(), old.rows(), old.columns())
            .withPolicy(policy);
    StoredTable next =
        new StoredTable(StoredTable.FORMAT, info, current.files(), current.batches(), null);
    return commit(tenant, old.name(), current, next) ? Optional.of(info) : Optional.empty();
  }

  void drop(Tenant tenant, String name) {
    List<TableInfo> views =
        new Snapshot(catalog.list(tenant).stream().map(StoredTable::info).toList()).viewsOf(name);
    if (!views.isEmpty()) {
      throw new TacitException(
          ErrorCode.BAD_REQUEST,
          "Materialized views hold rows of "
              + name
              + ". Run: "
              + views.stream()
                  .map(view -> "DROP MATERIALIZED VIEW " + SqlWriter.name(view.name()))
                  .collect(Collectors.joining("; ")));
    }
    boolean dropped = false;
    while (!dropped) {
      dropped = commit(tenant, name, get(tenant, name), null);
    }
  }

  /** Swaps versions, where null is no table, unless {@code current} no longer is. */
  public boolean commit(
      Tenant tenant, String name, @Nullable StoredTable current, @Nullable StoredTable next) {
    if (!catalog.swap(tenant, name, current, next)) {
      return false;
    }
    if (current != null) {
      events.publishEvent(new Superseded(tenant, current.info().version()));
      Set<String> kept = next == null ? Set.of() : Set.copyOf(next.files());
      files.discard(current.files().stream().filter(blob -> !kept.contains(blob)).toList());
    }
    return true;
  }

  private static StoredTable successor(
      @Nullable StoredTable current, StoredTable added, LoadMode mode) {
    if (mode == LoadMode.CREATE && current != null) {
      throw current.info().alreadyExists();
    }
    if (current == null) {
      if (mode == LoadMode.APPEND) {
        throw TableInfo.unknown(added.info().name());
      }
      return added;
    }
    Policy policy = current.info().policy().and(added.info().policy()).on(added.info().columns());
    if (mode == LoadMode.REPLACE) {
      return new StoredTable(
          StoredTable.FORMAT,
          added.info().withPolicy(policy),
          added.files(),
          added.batches(),
          null);
    }
    current.info().requirePublic();
    return new StoredTable(
        StoredTable.FORMAT,
        new TableInfo(
                current.info().name(),
                added.info().version(),
                current.info().rows() + added.info().rows(),
                widen(current.info().columns(), added.info().columns()))
            .withPolicy(policy),
        Stream.concat(current.files().stream(), added.files().stream()).toList(),
        Stream.concat(current.batches().stream(), added.batches().stream()).toList(),
        null);
  }

  private static List<Column> widen(List<Column> table, List<Column> file) {
    List<Column> widened = new ArrayList<>();
    for (Column column : table) {
      file.stream()
          .filter(
              other ->
                  other.name().equalsIgnoreCase(column.name())
                      && other.type().sameFamily(column.type()))
          .map(
              other ->
                  new Column(
                      column.name(),
                      column.type().widen(other.type()),
                      column.nullable() || other.nullable()))
          .filter(wide -> wide.type().precision() <= DataType.MAX_PRECISION)
          .forEach(widened::add);
    }
    if (widened.size() != table.size() || file.size() != table.size()) {
      throw new TacitException(
          ErrorCode.BAD_FILE,
          "The file's columns do not fit the table's: "
              + table.stream().map(c -> c.name() + " " + c.type()).collect(Collectors.joining(", "))
              + ". Make them match, or use --replace.");
    }
    return widened;
  }

  private Path file(String blob) {
    return blobs
        .file(blob)
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.CONFIGURATION,
                    "The table's file "
                        + blob
                        + " is missing from the data directory. Restore it, or load the table again"
                        + " with --replace."));
  }
}
