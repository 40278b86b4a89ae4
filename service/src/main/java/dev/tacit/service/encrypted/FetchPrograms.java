package dev.tacit.service.encrypted;

import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.encrypted.FetchRequest;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Lru;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.table.TableChanges;
import dev.tacit.service.tenant.Tenant;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Keeps the programs of recent fetches, under which the executor keeps their encoded pages. */
@Component
public class FetchPrograms {
  private static final int KEPT = 64;

  private final Blobs blobs;
  private final Lru<Key, Cached> cache;

  /** Without {@code written}, a damaged page would outlast the restore of its blob. */
  private record Key(
      Tenant tenant,
      long version,
      List<FileName> files,
      FetchRequest.Design design,
      List<FileTime> written) {}

  private record Cached(Key key, Program program) {}

  FetchPrograms(Blobs blobs, Executor executor) {
    this.blobs = blobs;
    this.cache = new Lru<>(KEPT, cached -> 1, cached -> executor.forget(List.of(cached.program)));
  }

  /** The request must fit the table. */
  public Program of(Tenant tenant, StoredTable table, FetchRequest request) {
    Chunks chunks = new Chunks(blobs, tenant, table);
    Key key =
        new Key(
            tenant,
            table.info().version(),
            request.files(),
            request.design(),
            chunks.written(request.files()));
    synchronized (cache) {
      Cached known = cache.get(key);
      if (known != null) {
        return known.program;
      }
    }
    Program program =
        PageFetch.of(
                chunks.shape, chunks.ring, key.files, key.design, chunks.records(request.files()))
            .orElseThrow()
            .program();
    synchronized (cache) {
      cache.put(key, new Cached(key, program));
    }
    return program;
  }

  @EventListener
  void forget(TableChanges.Superseded table) {
    synchronized (cache) {
      cache.removeIf(
          cached ->
              cached.key.tenant.equals(table.tenant()) && cached.key.version == table.version());
    }
  }
}
