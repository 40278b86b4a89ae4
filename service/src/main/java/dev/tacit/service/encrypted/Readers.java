package dev.tacit.service.encrypted;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.table.TableFiles;
import dev.tacit.service.table.Tables;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Holds versions of encrypted tables, so that every request of one statement sees the same ones.
 */
@Component
public class Readers {
  /** Longer than the longest scan. */
  private static final Duration IDLE = Duration.ofHours(1);

  private static final int MAX_READERS = 10_000;

  private final Tables tables;
  private final TableFiles files;
  private final Cache<Key, List<TableFiles.Hold>> readers;

  private record Key(Tenant tenant, String id) {}

  Readers(Tables tables, TableFiles files) {
    this.tables = tables;
    this.files = files;
    this.readers =
        Caffeine.newBuilder()
            .expireAfterAccess(IDLE)
            .scheduler(Scheduler.systemScheduler())
            .<Key, List<TableFiles.Hold>>evictionListener(
                (key, holds, cause) -> requireNonNull(holds).forEach(TableFiles.Hold::close))
            .build();
  }

  String open(Tenant tenant, Map<String, Long> versions) {
    if (readers.estimatedSize() >= MAX_READERS) {
      throw new TacitException(
          ErrorCode.BUSY, "Too many statements are reading. Try again shortly.");
    }
    List<TableFiles.Hold> holds =
        tables.pinned(tenant, versions).stream().map(files::hold).toList();
    String id = UUID.randomUUID().toString();
    readers.put(new Key(tenant, id), holds);
    try {
      // A version that is still current once it is held has lost no blob.
      tables.pinned(tenant, versions);
      return id;
    } catch (RuntimeException e) {
      close(tenant, id);
      throw e;
    }
  }

  /** Holds a reader's table for one request, which may outlast the reader. */
  public TableFiles.Hold hold(Tenant tenant, String id, String table) {
    TableFiles.Hold hold = files.hold(find(tenant, id, table));
    try {
      find(tenant, id, table);
      return hold;
    } catch (RuntimeException e) {
      hold.close();
      throw e;
    }
  }

  void close(Tenant tenant, String id) {
    Optional.ofNullable(readers.asMap().remove(new Key(tenant, id)))
        .ifPresent(holds -> holds.forEach(TableFiles.Hold::close));
  }

  private StoredTable find(Tenant tenant, String id, String name) {
    return Optional.ofNullable(readers.getIfPresent(new Key(tenant, id)))
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.STALE_PLAN,
                    "There is no such reader; one lasts an idle hour, and not over a restart. Open"
                        + " another."))
        .stream()
        .map(TableFiles.Hold::table)
        .filter(table -> table.manifest() != null && table.info().name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new TacitException(
                    ErrorCode.NOT_FOUND,
                    "The reader holds no encrypted table of that name. Name it when you open the"
                        + " reader."));
  }
}
