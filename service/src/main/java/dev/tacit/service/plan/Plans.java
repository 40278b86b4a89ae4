package dev.tacit.service.plan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.PreparedPlan;
import dev.tacit.planner.cube.PlainRows;
import dev.tacit.planner.cube.Template;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.PlanRequest;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.service.access.Caller;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.BackgroundTasks;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Lru;
import dev.tacit.service.store.Outages;
import dev.tacit.service.store.Records;
import dev.tacit.service.store.Replica;
import dev.tacit.service.table.Database;
import dev.tacit.service.table.StoredTable;
import dev.tacit.service.table.TableChanges;
import dev.tacit.service.table.TableFiles;
import dev.tacit.service.table.Tables;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.sql.resolve.Parsed;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Builds the cube and plan of a template, and caches them until a table changes or memory is
 * needed. A cube holds secret shuffles, so only the replica that built a plan can run it.
 */
@Component
public class Plans implements AutoCloseable {
  private static final long CACHE_BYTES = Runtime.getRuntime().maxMemory() / 4;

  /** Also bounds how many plans there are, which {@link #held} scans. */
  private static final long MIN_PLAN_BYTES = CACHE_BYTES / 1000;

  private static final long LARGE_PLAN_BYTES = CACHE_BYTES / 50;

  /** Bounds how late a closed connection is noticed. */
  private static final Duration WATCH = Duration.ofMillis(100);

  private final Tables tables;
  private final TemplateAudit audit;
  private final Blobs blobs;
  private final Database database;
  private final Records records;
  private final Replica replica;
  private final ServiceSettings settings;
  private final Lru<Key, Cached> cache;
  private final CubeTurns turns;
  private final Queue<String> evicted = new ConcurrentLinkedQueue<>();

  private record Key(Tenant tenant, PlanRequest request) {}

  private record Cached(Key key, PreparedPlan prepared, PlanOutline outline) {}

  Plans(
      Tables tables,
      TemplateAudit audit,
      Blobs blobs,
      Database database,
      Records records,
      Replica replica,
      Executor executor,
      ServiceSettings settings,
      BackgroundTasks background,
      MeterRegistry meters) {
    this.tables = tables;
    this.audit = audit;
    this.blobs = blobs;
    this.database = database;
    this.records = records;
    this.replica = replica;
    this.settings = settings;
    this.turns = new CubeTurns(meters);
    this.cache =
        new Lru<>(
            CACHE_BYTES,
            cached ->
                Math.max(
                    MIN_PLAN_BYTES,
                    cached.prepared.bytes() + 2L * cached.key.request.template().length()),
            cached -> {
              cached.prepared.programs().forEach(executor::forget);
              evicted.add(cached.prepared.plan().id());
            });
    meters.gauge("tacit.cache.bytes", Tags.of("cache", "plans"), cache, Lru::weight);
    background.every(WATCH, "stop abandoned plans", turns::stopAbandoned);
    background.every(
        Duration.ofSeconds(5),
        "withdraw plans",
        () -> {
          for (String id = evicted.peek(); id != null; id = evicted.peek()) {
            records.update("DELETE FROM plans WHERE id = ?", id);
            evicted.remove();
          }
        });
  }

  Plan plan(Caller caller, Planning planning) {
    Tenant tenant = planning.tenant;
    Key key = new Key(tenant, planning.request);
    List<StoredTable> pinned = tables.pinned(tenant, key.request.tables());
    pinned.forEach(table -> table.info().requirePublic());
    // A plan or a refusal tells of the table too.
    if (pinned.stream()
        .map(StoredTable::info)
        .anyMatch(table -> table.name().contains(".") || !table.policy().equals(Policy.OPEN))) {
      audit.record(caller, "plan", key.request, null);
    }
    Cached plan =
        cached(key)
            .orElseGet(
                () ->
                    turns.take(
                        planning, () -> cached(key).orElseGet(() -> build(key, planning, pinned))));
    if (settings.shared()) {
      // Every time, since the row goes if this replica's lease lapses in an outage.
      records.update(
          "INSERT INTO plans VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
          plan.prepared.plan().id(),
          tenant.id(),
          Records.json(plan.outline),
          replica.id());
    }
    return plan.prepared.plan();
  }

  /** A plan that some replica holds, and whose tables are unchanged. */
  public PlanOutline outline(Tenant tenant, String id) {
    PlanOutline outline =
        held(tenant, id)
            .map(Cached::outline)
            .or(
                () ->
                    !id.matches("[\\w-]{1,64}")
                        ? Optional.empty()
                        : records
                            .find(
                                "SELECT outline FROM plans WHERE id = ? AND tenant = ? AND replica"
                                    + " <> ?",
                                (row, n) -> Records.parse(row.getString(1), PlanOutline.class),
                                id,
                                tenant.id(),
                                replica.id())
                            .filter(remote -> replica.lives(remote.replica())))
            .orElseThrow(Plans::gone);
    tables.pinned(tenant, outline.request().tables());
    return outline;
  }

  /** A plan that this replica holds. */
  public PreparedPlan prepared(Tenant tenant, String id) {
    return held(tenant, id).orElseThrow(Plans::gone).prepared;
  }

  private Optional<Cached> held(Tenant tenant, String id) {
    synchronized (cache) {
      return cache.find(
          cached -> cached.key.tenant.equals(tenant) && cached.prepared.plan().id().equals(id));
    }
  }

  private static TacitException gone() {
    return new TacitException(
        ErrorCode.STALE_PLAN, "The service does not hold this plan. Plan the template again.");
  }

  private Optional<Cached> cached(Key key) {
    synchronized (cache) {
      return Optional.ofNullable(cache.get(key));
    }
  }

  private Cached build(Key key, Planning planning, List<StoredTable> pinned) {
    Cached built =
        Deadline.cancellable(
            planning::checkWanted,
            () -> {
              Template template =
                  Template.of(
                      Parsed.template(key.request.template())
                          .resolve(new Snapshot(pinned.stream().map(StoredTable::info).toList()))
                          .block(),
                      key.request.rowCap());
              PreparedPlan prepared = withRoom(() -> prepare(template, key, planning, pinned));
              return new Cached(
                  key, prepared, PlanOutline.of(replica.id(), key.request, template, prepared));
            });
    synchronized (cache) {
      cache.put(key, built);
    }
    return built;
  }

  /**
   * The limit on cells bounds a cube, but not the arrays that it passes through, which need room in
   * one piece. Other large plans can be built again.
   */
  private PreparedPlan withRoom(Supplier<PreparedPlan> prepare) {
    try {
      return prepare.get();
    } catch (OutOfMemoryError crowded) {
      synchronized (cache) {
        cache.removeIf(cached -> cached.prepared.bytes() > LARGE_PLAN_BYTES);
      }
      return prepare.get();
    }
  }

  private PreparedPlan prepare(
      Template template, Key key, Planning planning, List<StoredTable> pinned) {
    try (TableFiles files = new TableFiles(blobs)) {
      Map<TableInfo, String> relations =
          pinned.stream().distinct().collect(Collectors.toMap(StoredTable::info, files::relation));
      return database.run(
          statement -> {
            planning.runsOn(statement);
            return PreparedPlan.of(
                template,
                key.request,
                new PlainRows(statement, table -> requireNonNull(relations.get(table))),
                settings.planner(),
                () -> turns.takeLarge(planning));
          });
    } catch (SQLException | TacitException e) {
      planning.checkWanted();
      // A table that was replaced meanwhile has lost its files.
      tables.pinned(key.tenant, key.request.tables());
      throw e instanceof TacitException known ? known : failure(e, pinned);
    }
  }

  private static TacitException failure(Exception e, List<StoredTable> pinned) {
    String message = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    if (Outages.isFull(e) || message.startsWith("IO Error")) {
      return Outages.of(e);
    }
    if (message.startsWith("Out of Memory Error")) {
      return new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query's plaintext part needs more than its share of the service's memory ("
              + Setting.MEMORY_MB.variable()
              + "). Narrow it, or try again when fewer cubes are being built.",
          e);
    }
    // After the kind of error, DuckDB may quote a value that a policy withholds.
    boolean open = pinned.stream().allMatch(table -> table.info().policy().equals(Policy.OPEN));
    return new TacitException(
        ErrorCode.INVALID_QUERY,
        "The query's plaintext part failed: "
            + (open ? message : message.replaceFirst(":.*", ""))
            + ". Narrow or correct it.",
        e);
  }

  @EventListener
  void forget(TableChanges.Superseded table) {
    synchronized (cache) {
      cache.removeIf(
          cached ->
              cached.key.tenant.equals(table.tenant())
                  && cached.key.request.tables().containsValue(table.version()));
    }
  }

  @Override
  public void close() {
    turns.close();
    synchronized (cache) {
      cache.removeIf(cached -> true);
    }
  }
}
