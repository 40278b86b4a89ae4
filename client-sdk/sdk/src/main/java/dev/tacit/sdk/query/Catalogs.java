package dev.tacit.sdk.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.cube.CubeService;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.split.Query;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The listing that queries are resolved against, and what is kept of them for as long as its tables
 * stay.
 */
final class Catalogs {
  /**
   * The service rejects a stale snapshot's plans; this only limits errors from stale column types.
   */
  private static final Duration SNAPSHOT_LIFE = Duration.ofMinutes(5);

  private final CubeService backend;
  private final LoadingCache<List<TableInfo>, Statements> statements =
      Caffeine.newBuilder().maximumSize(4).build(tables -> new Statements());
  private volatile @Nullable Catalog current;

  /** The statements that are resolved against some tables and, on public ones, split; by shape. */
  static final class Statements {
    final Cache<String, Resolved> resolved = Caffeine.newBuilder().maximumSize(1000).build();
    final Cache<String, Query> queries = Caffeine.newBuilder().maximumSize(1000).build();

    /**
     * The templates of queries that took their fallback. Asking again for constants of other types
     * would show that those changed.
     */
    final Set<List<String>> tooLarge = ConcurrentHashMap.newKeySet();
  }

  /** {@code queried} is {@code listed} as {@link Snapshot#withLogs} has it. */
  record Catalog(Snapshot listed, Snapshot queried, Instant expiry, Statements statements) {}

  Catalogs(CubeService backend) {
    this.backend = backend;
  }

  Catalog of(Snapshot listed) {
    Snapshot queried = listed.withLogs();
    return new Catalog(
        listed, queried, Instant.now().plus(SNAPSHOT_LIFE), statements.get(queried.tables()));
  }

  /** The last listing, unless it is old or forgotten. */
  Optional<Catalog> held() {
    return Optional.ofNullable(current).filter(catalog -> catalog.expiry.isAfter(Instant.now()));
  }

  Catalog refresh(Activity activity) {
    Catalog fresh = of(backend.snapshot(activity));
    current = fresh;
    return fresh;
  }

  void forget() {
    current = null;
  }
}
