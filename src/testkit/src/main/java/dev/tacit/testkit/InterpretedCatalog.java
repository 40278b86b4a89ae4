package dev.tacit.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.Held;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.Stage;
import dev.tacit.protocol.encrypted.Versions;
import dev.tacit.protocol.table.LogHead;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.vault.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The versions, logs and uploads of an {@link InterpretedStore}. It checks and keeps them as the
 * service does.
 */
final class InterpretedCatalog {
  private final InterpretedStore store;
  private final Map<String, Version> current = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** What each open reader and upload keeps. */
  private final Map<String, List<Version>> held = new HashMap<>();

  private final Set<Version> ended = Sets.newIdentityHashSet();
  private final Map<String, Long> sequences = new HashMap<>();
  private long lastVersion;
  private int lastLease;

  record Version(long number, Manifest manifest, List<Commit.SealedRecord> log) {
    TableInfo info() {
      return manifest.shape().info(number);
    }

    LogHead head() {
      return log.isEmpty() ? LogHead.EMPTY : new LogHead(log.size(), log.get(log.size() - 1).id());
    }
  }

  InterpretedCatalog(InterpretedStore store) {
    this.store = store;
  }

  Manifest manifest(String table) {
    return current.containsKey(table) ? current.get(table).manifest : null;
  }

  List<Commit.SealedRecord> log(String table) {
    return current.get(table).log;
  }

  Snapshot snapshot() {
    return new Snapshot(
        current.values().stream().map(Version::info).toList(),
        null,
        current.values().stream()
            .filter(table -> !table.log.isEmpty())
            .collect(Collectors.toMap(table -> table.info().name(), Version::head)));
  }

  Runnable backup() {
    Map<String, Version> old = Map.copyOf(Maps.transformValues(current, InterpretedCatalog::copy));
    Map<String, List<byte[]>> oldBlobs = new HashMap<>(store.blobs);
    return () -> {
      current.clear();
      current.putAll(Maps.transformValues(old, InterpretedCatalog::copy));
      store.blobs.putAll(oldBlobs);
    };
  }

  private static Version copy(Version table) {
    return new Version(table.number, table.manifest, new ArrayList<>(table.log));
  }

  void relist(String table, long listed) {
    current.compute(table, (name, old) -> new Version(listed, old.manifest, old.log));
  }

  void replace(String table, Manifest next) {
    put(table, next == null ? null : new Version(++lastVersion, next, new ArrayList<>()));
    collect();
  }

  private void put(String table, Version next) {
    Optional.ofNullable(current.remove(table)).ifPresent(ended::add);
    if (next != null) {
      current.put(table, next);
    }
  }

  /** Deletes the blobs that no version needs. */
  private void collect() {
    Set<Version> kept = Sets.newIdentityHashSet();
    kept.addAll(current.values());
    held.values().forEach(kept::addAll);
    List<Version> gone = ended.stream().filter(version -> !kept.contains(version)).toList();
    if (!gone.isEmpty()) {
      Set<String> needed =
          kept.stream()
              .flatMap(version -> version.manifest.blobs().stream())
              .collect(Collectors.toSet());
      gone.stream()
          .flatMap(version -> version.manifest.blobs().stream())
          .filter(id -> !needed.contains(id))
          .forEach(store.blobs::remove);
      gone.forEach(ended::remove);
    }
  }

  private String lease(List<Version> versions) {
    String id = "lease" + ++lastLease;
    held.put(id, new ArrayList<>(versions));
    return id;
  }

  private void release(String id) {
    held.remove(id);
    collect();
  }

  Store.Reader read(Versions wanted) {
    Collection<Version> known =
        wanted.holders().isEmpty()
            ? current.values()
            : wanted.holders().stream().flatMap(id -> held.get(id).stream()).toList();
    Map<String, Version> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (wanted.tables() == null) {
      found.putAll(current);
    } else {
      wanted
          .tables()
          .forEach(
              (name, number) ->
                  found.put(
                      name,
                      known.stream()
                          .filter(
                              version ->
                                  version.number == number
                                      && version.info().name().equalsIgnoreCase(name))
                          .findFirst()
                          .orElseThrow(() -> TableInfo.changed(name))));
    }
    String id = lease(List.copyOf(found.values()));
    Snapshot listed = snapshot();
    if (wanted.tables() == null && store.publicSide != null) {
      listed =
          new Snapshot(
              Stream.concat(
                      listed.tables().stream(),
                      store.publicSide.snapshot(new Activity()).tables().stream())
                  .toList(),
              null,
              listed.logs());
    }
    return new InterpretedReader(store, new Held(id, listed), found, () -> release(id));
  }

  Store.Upload upload() {
    String id = lease(List.of());
    Map<String, List<byte[]>> sent = new HashMap<>();
    return new Store.Upload() {
      @Override
      public String id() {
        return id;
      }

      @Override
      public Store.Upload on(Activity activity) {
        return this;
      }

      @Override
      public void put(String blob, List<byte[]> parts) {
        store.onRequest.accept("put " + parts.stream().mapToInt(part -> part.length).sum());
        sent.put(blob, parts);
      }

      @Override
      public TableInfo stage(Stage stage) {
        Manifest manifest = stage.manifest();
        store.onRequest.accept("stage " + manifest.shape() + " " + manifest.sealed().length());
        assertThat(manifest.blobs()).containsAll(sent.keySet());
        store.blobs.putAll(sent);
        sent.clear();
        Version staged = new Version(++lastVersion, manifest, new ArrayList<>());
        held.get(id).add(staged);
        ended.add(staged);
        return staged.info();
      }

      @Override
      public void close() {
        release(id);
      }
    };
  }

  void commit(Commit commit) {
    List<TableInfo> others =
        snapshot().tables().stream()
            .filter(
                table ->
                    commit.tables().stream()
                        .noneMatch(change -> change.name().equalsIgnoreCase(table.name())))
            .toList();
    for (Commit.Table change : commit.tables()) {
      Version old = current.get(change.name());
      boolean isPublic =
          old == null
              && store.publicSide != null
              && store.publicSide.snapshot(new Activity()).find(change.name()).isPresent();
      if ((!isPublic && !Objects.equals(change.version(), old == null ? null : old.number))
          || !change.log().equals(old == null ? LogHead.EMPTY : old.head())
          || (change.staged() != null
              && !staged(commit, change)
                  .manifest
                  .shape()
                  .peerVersions(others)
                  .equals(change.peers()))) {
        throw TableInfo.changed(change.name());
      }
    }
    for (Commit.Table change : commit.tables()) {
      if (change.drop() || change.staged() != null) {
        put(change.name(), change.drop() ? null : staged(commit, change));
      }
      if (change.record() != null) {
        log(change.name()).add(change.record());
      }
    }
    collect();
  }

  private Version staged(Commit commit, Commit.Table change) {
    return held.get(commit.upload()).stream()
        .filter(version -> version.number == change.staged())
        .findFirst()
        .orElseThrow();
  }

  long draw(String sequence, int count) {
    return sequences.merge(sequence, (long) count, Long::sum) - count;
  }
}
