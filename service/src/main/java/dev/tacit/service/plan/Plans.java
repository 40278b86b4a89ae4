package dev.tacit.service.plan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.PlannerOptions;
import dev.tacit.planner.PreparedPlan;
import dev.tacit.planner.cube.CubeQuery;
import dev.tacit.planner.cube.CubeReader;
import dev.tacit.planner.cube.Cubes;
import dev.tacit.planner.sql.Parsed;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.ServiceSettings;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.table.Database;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.table.Tables;
import dev.tacit.service.web.Lru;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Builds the cube and plan of a template, and caches them until a table changes or memory is
 * needed.
 */
@Component
public class Plans implements AutoCloseable {
  private static final long CACHE_BYTES = Runtime.getRuntime().maxMemory() / 4;

  /** Also bounds how many plans there are, which {@link #find} scans. */
  private static final long MIN_PLAN_BYTES = CACHE_BYTES / 1000;

  private final Tables tables;
  private final Database database;
  private final PlannerOptions options;
  private final Lru<Key, Cached> cache;
  // A cube takes all cores and much of the heap while it is built, so one is built at a time.
  private final Object building = new Object();

  private record Key(Tenant tenant, PlanRequest request) {}

  private record Cached(Key key, PreparedPlan prepared) {}

  Plans(Tables tables, Database database, Executor executor, ServiceSettings settings) {
    this.tables = tables;
    this.database = database;
    this.options = settings.planner();
    this.cache =
        new Lru<>(
            CACHE_BYTES,
            cached -> Math.max(MIN_PLAN_BYTES, cached.prepared.bytes()),
            cached -> cached.prepared.programs().forEach(executor::forget));
  }

  Plan plan(Tenant tenant, PlanRequest request) {
    Key key = new Key(tenant, request);
    List<StoredTable> pinned = tables.pinned(tenant, request.tables());
    pinned.forEach(table -> table.info().requirePublic());
    return cached(key).orElseGet(() -> build(key, pinned)).plan();
  }

  /** A plan whose tables are unchanged. */
  public PreparedPlan find(Tenant tenant, String id) {
    Cached found;
    synchronized (cache) {
      found =
          cache
              .find(
                  cached ->
                      cached.key.tenant.equals(tenant) && cached.prepared.plan().id().equals(id))
              .orElseThrow(
                  () ->
                      new TacitException(
                          ErrorCode.STALE_PLAN,
                          "The service does not hold this plan. Plan the template again."));
    }
    tables.pinned(tenant, found.key.request.tables());
    return found.prepared;
  }

  private Optional<PreparedPlan> cached(Key key) {
    synchronized (cache) {
      return Optional.ofNullable(cache.get(key)).map(Cached::prepared);
    }
  }

  private PreparedPlan build(Key key, List<StoredTable> pinned) {
    CubeQuery query =
        new CubeQuery(
            Parsed.template(key.request.template())
                .resolve(new Snapshot(pinned.stream().map(StoredTable::info).toList())),
            key.request.rowCap());
    synchronized (building) {
      PreparedPlan prepared =
          cached(key).orElseGet(() -> PreparedPlan.of(cubes(key, query, pinned), options));
      synchronized (cache) {
        if (cache.get(key) == null) {
          cache.put(key, new Cached(key, prepared));
        }
      }
      return prepared;
    }
  }

  private Cubes cubes(Key key, CubeQuery query, List<StoredTable> pinned) {
    try {
      Map<TableInfo, String> relations =
          pinned.stream().distinct().collect(Collectors.toMap(StoredTable::info, tables::relation));
      return database.run(
          statement ->
              CubeReader.read(
                  query, statement, table -> requireNonNull(relations.get(table)), options));
    } catch (SQLException | TacitException e) {
      // A table that was replaced meanwhile has lost its files.
      tables.pinned(key.tenant, key.request.tables());
      throw e instanceof TacitException known
          ? known
          : new TacitException(
              ErrorCode.INVALID_QUERY,
              "The query's plaintext part failed: "
                  + String.valueOf(e.getMessage()).lines().findFirst().orElse("")
                  + ". Narrow or correct it.",
              e);
    }
  }

  @EventListener
  void forget(Tables.Superseded table) {
    synchronized (cache) {
      cache.removeIf(
          cached ->
              cached.key.tenant.equals(table.tenant())
                  && cached.key.request.tables().containsValue(table.version()));
    }
  }

  @Override
  public void close() {
    synchronized (cache) {
      cache.removeIf(cached -> true);
    }
  }
}
