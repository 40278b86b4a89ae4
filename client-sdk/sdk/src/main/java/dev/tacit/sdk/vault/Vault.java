package dev.tacit.sdk.vault;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.Versions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.LogHead;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.log.Log;
import dev.tacit.sdk.log.LogBound;
import dev.tacit.sdk.trust.HaltedKeys;
import dev.tacit.sdk.trust.Pin;
import dev.tacit.sdk.trust.Pins;
import dev.tacit.sdk.trust.TrustRecords;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Opens encrypted tables with the owner's keys, and keeps their manifests, logs, dictionaries and
 * roots. It is thread-safe.
 */
public final class Vault implements TableSource {
  private static final long CACHED_BLOB_IDS = 1_000_000;

  /** Room for the largest dictionary, and some small ones beside it. */
  private static final long CACHED_DICTIONARY_BYTES = Limits.SEALED_BYTES + (1 << 24);

  private static final long CACHED_ROOT_BYTES = 1 << 26;

  /** Why one table may not open while the service and the other tables are sound. */
  public static final Set<ErrorCode> UNOPENED =
      Set.of(
          ErrorCode.WRONG_KEY,
          ErrorCode.CONFIGURATION,
          ErrorCode.DAMAGED_CHUNK,
          ErrorCode.UNTRUSTED_TABLE,
          ErrorCode.BAD_REPLY);

  public final Store store;
  public final TableKeys keys;
  public final Pins pins;
  public final HaltedKeys halts;
  public final LogBound logBound;
  public final CubeBlobs cubes = new CubeBlobs();

  private final SealedLogs logs = new SealedLogs();

  /** The latest listing, with this client's own commits since. */
  private final AtomicReference<Snapshot> remembered =
      new AtomicReference<>(new Snapshot(List.of()));

  private final Cache<TableInfo, Unsealed> manifests =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_BLOB_IDS)
          .<TableInfo, Unsealed>weigher(
              (table, unsealed) -> 1000 + unsealed.manifest.blobs().size())
          .build();
  private final OpenedBlobs<Dictionary> dictionaries = new OpenedBlobs<>(CACHED_DICTIONARY_BYTES);
  private final OpenedBlobs<IndexRoot> roots = new OpenedBlobs<>(CACHED_ROOT_BYTES);

  private record Unsealed(Manifest manifest, Manifests.Sealed content, String hash) {
    Unsealed(Manifest manifest, Manifests.Sealed content) {
      this(manifest, content, Manifests.hash(manifest));
    }
  }

  public Vault(Store store, TableKeys keys, TrustRecords memory) {
    this(store, keys, memory, LogBound.DEFAULT);
  }

  public Vault(Store store, TableKeys keys, TrustRecords memory, LogBound logBound) {
    this.logBound = logBound;
    this.pins = new Pins(store, memory);
    this.halts = new HaltedKeys(memory);
    this.store = store;
    this.keys = keys;
  }

  /** The tables must be current. A missing key is reported before any request. */
  @Override
  public OpenTables open(Collection<TableInfo> tables, Activity activity) {
    tables.forEach(table -> requireKey(table, activity));
    Map<String, Pin> before = pinsOf(tables, activity);
    Store.Reader reader = store.read(new Versions(versions(tables)), activity);
    Hold hold = new Hold(this, reader, reader.held().snapshot(), before);
    try {
      Map<String, OpenTable> opened = new HashMap<>();
      tables.forEach(table -> opened.put(table.name(), hold.open(table, () -> reader, activity)));
      return new OpenTables(() -> reader, opened, hold::close);
    } catch (RuntimeException e) {
      hold.close();
      throw e;
    }
  }

  public static Map<String, Long> versions(Collection<TableInfo> tables) {
    return new TreeMap<>(
        tables.stream().distinct().collect(Collectors.toMap(TableInfo::name, TableInfo::version)));
  }

  /** Lists the tables, and holds the encrypted ones. */
  public Hold holdAll(Activity activity) {
    Map<String, Pin> before = pinsOf(presume().snapshot.tables(), activity);
    Store.Reader reader = store.read(Versions.ALL, activity);
    Snapshot snapshot = reader.held().snapshot();
    remembered.set(snapshot);
    try {
      before.putAll(
          pinsOf(
              snapshot.tables().stream()
                  .filter(table -> !before.containsKey(table.name()))
                  .toList(),
              activity));
      return new Hold(this, reader, snapshot, before);
    } catch (RuntimeException e) {
      reader.close();
      throw e;
    }
  }

  /** The tables as this client last knew them, with no request. */
  public Hold presume() {
    return new Hold(this, null, requireNonNull(remembered.get()), Map.of());
  }

  private Map<String, Pin> pinsOf(Collection<TableInfo> tables, Activity activity) {
    Map<String, Pin> found = new HashMap<>();
    tables.stream()
        .filter(table -> table.encryption() != null)
        .forEach(table -> found.put(table.name(), pins.pin(table.name(), activity)));
    return found;
  }

  void requireKey(TableInfo table, Activity activity) {
    // A public table under an encrypted one's name is not just the wrong kind of table.
    if (table.encryption() == null) {
      pins.check(table, activity);
    }
    key(table);
  }

  /**
   * Opens a version with its log up to there, and keeps its manifest unless {@code check} refuses
   * it.
   */
  public OpenTable unseal(
      TableInfo table, LogHead head, Supplier<Store.Reader> reader, Consumer<OpenTable> check) {
    TableKey key = key(table);
    Unsealed unsealed = manifests.getIfPresent(table);
    boolean fetched = unsealed == null;
    if (unsealed == null) {
      Manifest manifest = reader.get().manifest(table.name());
      unsealed = new Unsealed(manifest, Manifests.open(key, manifest, table));
    }
    Log log = logs.open(table, unsealed.manifest.shape(), unsealed.hash, key.seal(), head, reader);
    OpenTable open =
        new OpenTable(
            unsealed.manifest,
            unsealed.content,
            key,
            reader,
            dictionaries,
            roots,
            log,
            Log.UNSEALED);
    check.accept(open);
    if (fetched) {
      manifests.put(table, unsealed);
    }
    return open;
  }

  /** Keeps a manifest that this client has made. */
  public void staged(TableInfo table, Manifest manifest) {
    manifests.put(table, new Unsealed(manifest, Manifests.open(key(table), manifest, table)));
  }

  /** Pins what this client has committed of a table: a version, and its log. */
  public void committed(TableInfo table, OpenTable opened, Log log, Activity activity) {
    logs.committed(table, log);
    remembered.updateAndGet(known -> known.with(table, log.head()));
    pins.committed(table.name(), opened.lineageAt(log), log.hash, activity);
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
      try {
        open(List.of(table), activity).close();
      } catch (TacitException e) {
        // Without its key, its version and kind are all that can be pinned.
        if (e.code() != ErrorCode.WRONG_KEY) {
          throw e;
        }
      }
    }
  }

  /**
   * Whether a view was built from the rows that its tables have stored now, their logs aside. Any
   * other table is current. A rotation gives a table a new version with the same rows, which leaves
   * its views current.
   */
  public boolean isCurrent(TableInfo view, Snapshot snapshot, TableSource from, Activity activity) {
    return view.sources().entrySet().stream()
        .allMatch(
            source ->
                snapshot
                    .find(source.getKey())
                    .filter(table -> hasRowsOf(table, source.getValue(), from, activity))
                    .isPresent());
  }

  /** Whether a table has the rows that it had at that version. Its key vouches for that. */
  public boolean hasRowsOf(TableInfo table, long version, TableSource from, Activity activity) {
    if (table.version() == version || table.encryption() == null) {
      return table.version() == version;
    }
    Unsealed known = manifests.getIfPresent(table);
    if (known != null) {
      return known.content.sameRowsAs().contains(version);
    }
    try (OpenTables opened = from.open(List.of(table), activity)) {
      return opened.get(table.name()).sameRowsAs.contains(version);
    }
  }

  /** Whether the keyring has the key of an encrypted table. */
  public boolean hasKey(TableInfo table) {
    try {
      key(table);
      return true;
    } catch (TacitException e) {
      if (e.code() != ErrorCode.WRONG_KEY) {
        throw e;
      }
      return false;
    }
  }

  private TableKey key(TableInfo table) {
    if (table.encryption() == null) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "Table "
              + table.name()
              + " is public, and only an encrypted table can be changed this way. Load a file into"
              + " it, with --append or --replace.");
    }
    return keys.of(table.name(), table.encryption());
  }
}
