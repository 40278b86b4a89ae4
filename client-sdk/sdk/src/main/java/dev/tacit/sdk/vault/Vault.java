package dev.tacit.sdk.vault;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.query.Activity;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Opens encrypted tables with the owner's keys, and keeps their manifests and dictionaries. It is
 * thread-safe.
 */
public final class Vault {
  private static final long CACHED_BLOB_IDS = 1_000_000;
  private static final long CACHED_VALUES = 4_000_000;

  public final Store store;
  public final TableKeys keys;

  private final Cache<TableInfo, Unsealed> manifests =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_BLOB_IDS)
          .<TableInfo, Unsealed>weigher(
              (table, unsealed) -> 1000 + unsealed.manifest.blobs().size())
          .build();
  private final Cache<String, Dictionary> dictionaries =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_VALUES)
          .<String, Dictionary>weigher((id, dictionary) -> 100 + dictionary.values().size())
          .build();

  private record Unsealed(Manifest manifest, Manifests.Sealed content) {}

  public Vault(Store store, TableKeys keys) {
    this.store = store;
    this.keys = keys;
  }

  /** Holds the tables' versions. A missing key is reported before any request. */
  public Store.Reader read(Collection<TableInfo> tables, Activity activity) {
    tables.forEach(this::key);
    return store.read(
        tables.stream().distinct().collect(Collectors.toMap(TableInfo::name, TableInfo::version)),
        activity);
  }

  public OpenTable open(Store.Reader reader, TableInfo table) {
    TableKey key = key(table);
    Unsealed unsealed =
        manifests.get(
            table,
            listed -> {
              Manifest manifest = reader.manifest(listed.name());
              return new Unsealed(manifest, Manifests.open(key.seal(), manifest, listed));
            });
    return new OpenTable(unsealed.manifest, unsealed.content, key, reader, dictionaries);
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
      return open(reader, table).sameRowsAs.contains(version);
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
