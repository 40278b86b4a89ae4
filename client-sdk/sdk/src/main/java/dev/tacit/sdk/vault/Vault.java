package dev.tacit.sdk.vault;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.trust.HaltedKeys;
import dev.tacit.sdk.trust.Pins;
import dev.tacit.sdk.trust.TrustRecords;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Opens encrypted tables with the owner's keys, and keeps their manifests, dictionaries and roots.
 * It is thread-safe.
 */
public final class Vault {
  private static final long CACHED_BLOB_IDS = 1_000_000;

  /** Room for the largest dictionary, and some small ones beside it. */
  private static final long CACHED_DICTIONARY_BYTES = Limits.SEALED_BYTES + (1 << 24);

  private static final long CACHED_ROOT_BYTES = 1 << 26;

  public final Store store;
  public final TableKeys keys;
  public final Pins pins;
  public final HaltedKeys halts;

  private final Cache<TableInfo, Unsealed> manifests =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_BLOB_IDS)
          .<TableInfo, Unsealed>weigher(
              (table, unsealed) -> 1000 + unsealed.manifest.blobs().size())
          .build();
  private final OpenedBlobs<Dictionary> dictionaries = new OpenedBlobs<>(CACHED_DICTIONARY_BYTES);
  private final OpenedBlobs<IndexRoot> roots = new OpenedBlobs<>(CACHED_ROOT_BYTES);

  private record Unsealed(Manifest manifest, Manifests.Sealed content) {}

  public Vault(Store store, TableKeys keys, TrustRecords memory) {
    this.pins = new Pins(store, memory);
    this.halts = new HaltedKeys(memory);
    this.store = store;
    this.keys = keys;
  }

  /** Holds the tables' versions. A missing key is reported before any request. */
  public Store.Reader read(Collection<TableInfo> tables, Activity activity) {
    for (TableInfo table : tables) {
      // A public table under an encrypted one's name is not just the wrong kind of table.
      if (table.encryption() == null) {
        pins.check(table, activity);
      }
      key(table);
    }
    return store.read(
        tables.stream().distinct().collect(Collectors.toMap(TableInfo::name, TableInfo::version)),
        activity);
  }

  /** Refuses a manifest that does not follow the one that is pinned, and otherwise pins it. */
  public OpenTable open(Store.Reader reader, TableInfo table, Activity activity) {
    TableKey key = key(table);
    Unsealed unsealed = manifests.getIfPresent(table);
    if (unsealed == null) {
      Manifest manifest = reader.manifest(table.name());
      unsealed = new Unsealed(manifest, Manifests.open(key, manifest, table));
    }
    OpenTable open =
        new OpenTable(unsealed.manifest, unsealed.content, key, reader, dictionaries, roots);
    pins.accept(table, open.lineage, open.hash, activity);
    manifests.put(table, unsealed);
    return open;
  }

  public void drop(String table, Activity activity) {
    pins.drop(table, () -> store.drop(table, activity), activity);
  }

  /**
   * Accepts a table and its views as they are now, or that it is gone, and lets queries go on after
   * a corrupt reply on it.
   */
  public void trust(String name, Snapshot snapshot, Activity activity) {
    Optional<TableInfo> found = snapshot.find(name);
    if (found.isPresent()) {
      pinAnew(found.get(), activity);
    } else if (pins.knows(name, activity)) {
      pins.forget(name, activity);
    } else if (!halts.lift(name)) {
      throw new TacitException(
          ErrorCode.UNKNOWN_TABLE, "There is no table " + name + ". `tacit tables` lists them.");
    }
    snapshot.viewsOf(name).forEach(view -> pinAnew(view, activity));
    halts.lift(name);
  }

  private void pinAnew(TableInfo table, Activity activity) {
    pins.forget(table.name(), activity);
    manifests.invalidate(table);
    pins.note(table, activity);
    if (table.encryption() != null) {
      try (Store.Reader reader = read(List.of(table), activity)) {
        open(reader, table, activity);
      } catch (TacitException e) {
        // Without its key, its version and kind are all that can be pinned.
        if (e.code() != ErrorCode.WRONG_KEY) {
          throw e;
        }
      }
    }
  }

  /**
   * Whether a view was built from the rows that its tables have now. Any other table is current. A
   * rotation gives a table a new version with the same rows, which leaves its views current.
   */
  public boolean isCurrent(TableInfo view, Snapshot snapshot, Activity activity) {
    return view.sources().entrySet().stream()
        .allMatch(
            source ->
                snapshot
                    .find(source.getKey())
                    .filter(table -> hasRowsOf(table, source.getValue(), activity))
                    .isPresent());
  }

  /** Whether a table has the rows that it had at that version. Its key vouches for that. */
  public boolean hasRowsOf(TableInfo table, long version, Activity activity) {
    if (table.version() == version || table.encryption() == null) {
      return table.version() == version;
    }
    Unsealed known = manifests.getIfPresent(table);
    if (known != null) {
      return known.content.sameRowsAs().contains(version);
    }
    try (Store.Reader reader = read(List.of(table), activity)) {
      return open(reader, table, activity).sameRowsAs.contains(version);
    }
  }

  private TableKey key(TableInfo table) {
    if (table.encryption() == null) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "Table "
              + table.name()
              + " is public, and only an encrypted table can be changed this way. Use `tacit load"
              + " --public` with --append or --replace.");
    }
    return keys.of(table.name(), table.encryption());
  }
}
