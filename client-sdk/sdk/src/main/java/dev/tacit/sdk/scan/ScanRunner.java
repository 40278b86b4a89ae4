package dev.tacit.sdk.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.tacit.planner.scan.CubePaths;
import dev.tacit.planner.scan.IndexedOffsets;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.planner.scan.PathPlanner;
import dev.tacit.planner.scan.plan.PlannedStep;
import dev.tacit.planner.scan.plan.ScanPlan;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.prepared.CubeChoice;
import dev.tacit.sdk.prepared.CubeState;
import dev.tacit.sdk.prepared.CubeStep;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sdk.vault.CubeBlobs;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Scratch;
import dev.tacit.sdk.vault.TableSource;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.resolve.ViewExpansion;
import dev.tacit.sql.view.View;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens a query's encrypted tables and plans it. The client plans, so it acts on nothing that the
 * service chose.
 */
public final class ScanRunner {
  private static final long CACHED_NODES = 1_000_000;

  private final Vault vault;
  private final Optimizer optimizer;
  private final Renewal renewal;
  private final TableSource source;
  private final Cache<Key, ScanPlan> plans;
  private final Cache<TableInfo, OpenedShapes.Known> known;

  /**
   * Writes a table anew: one that is {@code outdated} in this release's format, and otherwise a
   * view or a cube that is behind.
   */
  public interface Renewal {
    void renew(Vault vault, String table, boolean outdated, Activity activity);
  }

  /**
   * A query that is to be planned.
   *
   * @param written null if it is not the whole of that statement, so that no cube serves it
   * @param skipping as {@link IndexedOffsets} finds it
   * @param runs false if it is only explained, which builds no cube again
   */
  public record Request(
      Resolved query,
      @Nullable Parsed written,
      Snapshot snapshot,
      Map<Integer, Long> skipping,
      PathOptions options,
      boolean runs) {
    public Request {
      options = options.on(snapshot.capacity());
    }
  }

  /** Of the query, it has what two resolutions of one statement share. */
  private record Key(
      Block block,
      List<Column> columns,
      Map<String, Long> tables,
      List<TableInfo> views,
      @Nullable List<TableInfo> cubes,
      Map<String, LogSize> logs,
      Map<Integer, Long> skipping,
      PathOptions options) {}

  /**
   * A planned query, whose tables keep their versions until it is closed.
   *
   * @param passedOver each cube that would serve it, with why it is behind
   */
  public record Session(
      ScanPlan plan,
      TableSource.OpenTables tables,
      CubeBlobs blobs,
      Supplier<Map<TableInfo, String>> passedOver,
      Activity activity)
      implements AutoCloseable {
    /** Empty for a step on public tables. A read keeps its pages in the scratch space. */
    public Optional<StepRun> step(int number, Scratch scratch) {
      return Optional.ofNullable(plan.steps().get(number))
          .map(planned -> step(planned, number, scratch));
    }

    private StepRun step(PlannedStep planned, int number, Scratch scratch) {
      Supplier<Explained> explainer = () -> plan.explainer().apply(number);
      if (planned.plan() instanceof StepPlan.OnCube cube) {
        return new CubeStep(planned.step(), cube.read(), explainer, tables, blobs, activity);
      }
      ScanStep step =
          new ScanStep(
              planned,
              explainer,
              new ScanRequests(tables.reader().get(), tables.tables(), activity),
              scratch);
      step.check();
      return step;
    }

    @Override
    public void close() {
      tables.close();
    }
  }

  public ScanRunner(Vault vault, Optimizer optimizer, Renewal renewal) {
    this.renewal = renewal;
    this.optimizer = optimizer;
    this.vault = vault;
    this.source = vault;
    this.plans =
        Caffeine.newBuilder()
            .maximumWeight(CACHED_NODES)
            .<Key, ScanPlan>weigher((key, plan) -> weight(plan))
            .build();
    this.known = Caffeine.newBuilder().maximumSize(1000).build();
  }

  private ScanRunner(ScanRunner shared, TableSource source) {
    this.renewal = shared.renewal;
    this.optimizer = shared.optimizer;
    this.vault = shared.vault;
    this.source = source;
    this.plans = shared.plans;
    this.known = shared.known;
  }

  private static int weight(ScanPlan plan) {
    return 1000
        + plan.scans().mapToInt(scan -> scan.circuit().nodes().size()).sum()
        + plan.cubes().mapToInt(read -> read.request.circuit().nodes().size()).sum()
        + plan.steps().values().stream()
            .flatMap(step -> step.plan().fetches())
            .mapToInt(fetch -> fetch.program().circuit().nodes().size())
            .sum();
  }

  /** This runner on the tables of a transaction. */
  public ScanRunner within(TableSource.Fixed tables) {
    return new ScanRunner(this, tables);
  }

  /**
   * A query with the definition of each view that stores no rows, or is behind, in place of its
   * name.
   */
  public Parsed expanded(Parsed query, Snapshot snapshot, Activity activity) {
    return query.expanding(
        name ->
            snapshot
                .find(name)
                .filter(view -> view.virtual() || isBehind(view, snapshot, activity))
                .map(
                    view ->
                        new ViewExpansion.Definition(
                            definition(view, activity),
                            view.columns().stream().map(Column::name).toList()))
                .orElse(null));
  }

  /** The service must confirm the version, since no step may name the view. */
  private String definition(TableInfo view, Activity activity) {
    try (TableSource.OpenTables opened = source.open(List.of(view), activity)) {
      return Objects.requireNonNull(opened.get(view.name()).definition);
    }
  }

  private boolean isBehind(TableInfo view, Snapshot snapshot, Activity activity) {
    return snapshot.hasLogsUnder(view) || !vault.isCurrent(view, snapshot, source, activity);
  }

  public Session open(Request request, Activity activity) {
    Resolved query = request.query;
    Snapshot snapshot = request.snapshot;
    List<TableInfo> named =
        query.encrypted().stream()
            .map(table -> snapshot.find(table.name()).orElseThrow())
            .distinct()
            .toList();
    Map<Boolean, List<TableInfo>> behind =
        snapshot.tables().stream()
            .filter(
                view -> view.view() && query.tables().keySet().containsAll(view.sources().keySet()))
            .collect(Collectors.partitioningBy(view -> isBehind(view, snapshot, activity)));
    List<TableInfo> views = Objects.requireNonNull(behind.get(false));
    List<TableInfo> cubes =
        usesCubes(request)
            ? snapshot.cubesWithin(query.tables().keySet()).stream().filter(vault::hasKey).toList()
            : List.of();
    List<TableInfo> read = Stream.of(named, views, cubes).flatMap(List::stream).distinct().toList();
    // Holding a view's tables too makes the service reject a snapshot in which it only seems
    // current.
    List<TableInfo> held =
        Stream.concat(
                read.stream(),
                named.stream()
                    .flatMap(view -> view.sources().keySet().stream())
                    .flatMap(name -> snapshot.find(name).stream()))
            .distinct()
            .toList();
    Function<OpenedShapes, ScanPlan> planner =
        tables -> {
          Key key =
              new Key(
                  query.block(),
                  query.columns(),
                  query.tables(),
                  views,
                  usesCubes(request)
                      ? tables.currentCubes().stream().map(CubeState::listed).toList()
                      : null,
                  tables.logs(),
                  request.skipping,
                  request.options);
          return plans.get(
              key,
              absent ->
                  Deadline.cancellable(activity::checkWanted, () -> plan(request, views, tables)));
        };
    planAhead(read, planner);
    TableSource.OpenTables opened = source.open(held, activity);
    try {
      requireUpgraded(held, opened.tables(), activity);
      held.forEach(table -> requireAsListed(opened.get(table.name()), snapshot));
      requireCubesListed(opened, snapshot);
      read.stream().filter(TableInfo::view).forEach(view -> requireSameRows(view, opened.tables()));
      OpenedShapes tables =
          new OpenedShapes(
              Maps.toMap(read, table -> OpenedShapes.Known.of(table, opened.get(table.name()))));
      known.putAll(tables.tables());
      Supplier<Map<TableInfo, String>> passedOver =
          Suppliers.memoize(() -> passedOver(request, views, tables));
      Supplier<List<TableInfo>> unused =
          () ->
              passedOver.get().isEmpty()
                  ? Objects.requireNonNull(behind.get(true))
                  : List.copyOf(passedOver.get().keySet());
      return new Session(
          request.runs || passedOver.get().isEmpty()
              ? unlessRenewalHelps(() -> planner.apply(tables), unused, activity)
              : CubeChoice.unlessRefused(() -> Optional.of(planner.apply(tables)))
                  .filter(plan -> !plan.lastResort())
                  .orElseGet(() -> onRenewedCubes(request, views, tables).orElseThrow()),
          opened,
          vault.cubes,
          passedOver,
          activity);
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  private static boolean usesCubes(Request request) {
    return request.written != null && request.options.server().contains(AccessPath.CUBE);
  }

  /** Another client may have prepared one since the listing. A transaction keeps its own. */
  private void requireCubesListed(TableSource.OpenTables opened, Snapshot snapshot) {
    if (!(source instanceof TableSource.Fixed)) {
      for (TableInfo cube :
          opened.reader().get().held().snapshot().cubesWithin(opened.tables().keySet())) {
        if (snapshot.find(cube.name()).isEmpty()) {
          throw TableInfo.changed(cube.name());
        }
      }
    }
  }

  /**
   * A query does without the views and cubes that are behind while it can do so quickly. Otherwise
   * they are built, and it starts again.
   */
  private ScanPlan unlessRenewalHelps(
      Supplier<ScanPlan> planner, Supplier<List<TableInfo>> unused, Activity activity) {
    ScanPlan plan;
    try {
      plan = planner.get();
    } catch (TacitException refusal) {
      List<TableInfo> behind = refusal.code() == ErrorCode.CANCELLED ? List.of() : unused.get();
      if (behind.isEmpty()) {
        throw refusal;
      }
      throw renew(behind, activity)
          ? TableInfo.changed(behind.get(0).name())
          : stale(behind.get(0));
    }
    List<TableInfo> behind = plan.lastResort() ? unused.get() : List.of();
    if (!behind.isEmpty() && renew(behind, activity)) {
      throw TableInfo.changed(behind.get(0).name());
    }
    return plan;
  }

  /** Returns false where it cannot: in a transaction, or with a token that only reads. */
  private boolean renew(List<TableInfo> views, Activity activity) {
    if (source instanceof TableSource.Fixed) {
      return false;
    }
    try {
      for (TableInfo view : views) {
        renewal.renew(vault, view.name(), false, activity);
        activity.renewed(view.cube() ? "cube " + view.cubeId() : "view " + view.name());
      }
      return true;
    } catch (TacitException e) {
      if (e.code() != ErrorCode.FORBIDDEN) {
        throw e;
      }
      return false;
    }
  }

  /**
   * Constants of other types need a plan of their own. Made between two requests, it would show
   * that they differ from those of an earlier run.
   */
  private void planAhead(List<TableInfo> read, Function<OpenedShapes, ScanPlan> planner) {
    Map<TableInfo, OpenedShapes.Known> tables = known.getAllPresent(read);
    try {
      if (tables.size() == read.size()) {
        Objects.requireNonNull(planner.apply(new OpenedShapes(tables)));
      }
    } catch (TacitException refusal) {
      // The tables may have changed since, and only the reader tells. Otherwise it is refused
      // again.
    }
  }

  /** The query was resolved for a table with no log, and may rest on that. */
  private static void requireAsListed(OpenTable table, Snapshot snapshot) {
    if (table.logSize().slots() > 0 && !snapshot.logs().containsKey(table.shape.name())) {
      throw TableInfo.changed(table.shape.name());
    }
  }

  /** An upgraded table has a new version, so the query starts again. Views follow their tables. */
  private void requireUpgraded(
      List<TableInfo> held, Map<String, OpenTable> tables, Activity activity) {
    List<String> outdated =
        held.stream()
            .sorted(Comparator.comparing(TableInfo::view))
            .map(TableInfo::name)
            .filter(name -> Objects.requireNonNull(tables.get(name)).outdated())
            .toList();
    outdated.forEach(name -> renewal.renew(vault, name, true, activity));
    if (!outdated.isEmpty()) {
      throw TableInfo.changed(outdated.get(0));
    }
  }

  /** Versions are only the service's word, so a view also seals which rows it was built from. */
  private static void requireSameRows(TableInfo view, Map<String, OpenTable> tables) {
    Objects.requireNonNull(tables.get(view.name()))
        .builtFrom
        .forEach(
            (name, rows) -> {
              OpenTable source = tables.get(name);
              if (source == null || !source.lineage.rows().equals(rows)) {
                throw stale(view);
              }
            });
  }

  /** The refusal of a view or a cube that is behind its tables. */
  public static TacitException stale(TableInfo view) {
    if (view.cube()) {
      return new TacitException(
          ErrorCode.STALE_VIEW,
          "Cube "
              + view.cubeId()
              + " was built before its tables last changed. Outside a transaction, run `tacit"
              + " prepare` with the same SQL and a writer's token.");
    }
    return new TacitException(
        ErrorCode.STALE_VIEW,
        "View "
            + view.name()
            + " was built before its tables last changed. Run: REFRESH MATERIALIZED VIEW "
            + SqlWriter.name(view.name()));
  }

  private ScanPlan plan(Request request, List<TableInfo> views, OpenedShapes tables) {
    if (!usesCubes(request)) {
      return otherPaths(request, views, tables).apply(request.query);
    }
    return choice(request, tables.currentCubes())
        .plan(request.query, cubePaths(request, views, tables));
  }

  private Map<TableInfo, String> passedOver(
      Request request, List<TableInfo> views, OpenedShapes tables) {
    Map<TableInfo, String> behind = new LinkedHashMap<>();
    if (tables.currentCubes().size() < tables.cubes().size()) {
      Set<String> wanted =
          onRenewedCubes(request, views, tables).stream()
              .flatMap(ScanPlan::cubes)
              .map(read -> read.cube.name())
              .collect(Collectors.toSet());
      tables.cubes().stream()
          .filter(cube -> wanted.contains(cube.listed().name()))
          .forEach(cube -> tables.whyBehind(cube).ifPresent(why -> behind.put(cube.listed(), why)));
    }
    return behind;
  }

  private Optional<ScanPlan> onRenewedCubes(
      Request request, List<TableInfo> views, OpenedShapes tables) {
    return choice(request, tables.cubes())
        .onCubes(request.query, cubePaths(request, views, tables));
  }

  private CubeChoice choice(Request request, List<CubeState> cubes) {
    return new CubeChoice(request.snapshot, cubes, vault.keys, request.options.gate());
  }

  private CubePaths cubePaths(Request request, List<TableInfo> views, OpenedShapes tables) {
    return new CubePaths(
        CubeChoice.resolver(Objects.requireNonNull(request.written), request.snapshot, optimizer),
        otherPaths(request, views, tables));
  }

  private Function<Resolved, ScanPlan> otherPaths(
      Request request, List<TableInfo> listed, OpenedShapes tables) {
    List<View> views = tables.views(listed, request.snapshot);
    // A query with stand-ins numbers its sources by itself.
    return query ->
        new PathPlanner(
                query,
                tables.shapes(),
                tables.logs(),
                views,
                query.tables().equals(request.query.tables()) ? request.skipping : Map.of(),
                request.options,
                vault.keys::ring,
                optimizer)
            .plan();
  }
}
