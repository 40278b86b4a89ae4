package dev.tacit.testkit;

import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.protocol.encrypted.Commit;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.TableKey;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * One client's way to a shared {@link InterpretedStore}. It checks versions as the service does.
 */
public final class ContendedStore implements Store {
  /** Called before each request, and as "committed" before the reply to a commit. */
  public Consumer<String> onCall = call -> {};

  private final InterpretedStore store;

  public ContendedStore(InterpretedStore store) {
    this.store = store;
  }

  @Override
  public Snapshot snapshot(Activity activity) {
    onCall.accept("snapshot");
    return store.snapshot(activity);
  }

  @Override
  public void drop(String table, Activity activity) {
    store.drop(table, activity);
  }

  private void requireVersion(String table, Long version) {
    if (!Objects.equals(
        store.snapshot(new Activity()).find(table).map(TableInfo::version).orElse(null), version)) {
      throw TableInfo.changed(table);
    }
  }

  @Override
  public Store.Reader read(Map<String, Long> versions, Activity activity) {
    onCall.accept("read");
    versions.forEach(this::requireVersion);
    Store.Reader reader = store.read(versions, activity);
    return new Store.Reader() {
      @Override
      public Manifest manifest(String table) {
        onCall.accept("manifest");
        return reader.manifest(table);
      }

      @Override
      public byte[] dictionary(String table, int column) {
        onCall.accept("dictionary");
        return reader.dictionary(table, column);
      }

      @Override
      public List<byte[]> chunk(String table, int column, int chunk) {
        onCall.accept("chunk");
        return reader.chunk(table, column, chunk);
      }

      @Override
      public byte[] pages(String table, FileName file, long first, int count) {
        onCall.accept("pages");
        return reader.pages(table, file, first, count);
      }

      @Override
      public String keyId(PageFetch fetch) {
        return reader.keyId(fetch);
      }

      @Override
      public List<long[]> fetch(PageFetch fetch, String template, List<int[]> inputs) {
        return reader.fetch(fetch, template, inputs);
      }

      @Override
      public List<byte[]> scan(TableKey key, ScanRequest request, List<byte[]> inputs) {
        return reader.scan(key, request, inputs);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Upload upload(Activity activity) {
    onCall.accept("upload");
    Upload upload = store.upload(activity);
    return new Upload() {
      @Override
      public void put(String id, List<byte[]> parts) {
        onCall.accept("put");
        upload.put(id, parts);
      }

      @Override
      public void commit(Commit commit) {
        TableShape shape = commit.manifest().shape();
        onCall.accept("commit " + shape.name());
        requireVersion(shape.name(), commit.replaces());
        if (!shape.peerVersions(store.snapshot(activity).tables()).equals(commit.peers())) {
          throw TableInfo.changed(shape.name());
        }
        upload.commit(commit);
        onCall.accept("committed " + shape.name());
      }

      @Override
      public void close() {}
    };
  }
}
