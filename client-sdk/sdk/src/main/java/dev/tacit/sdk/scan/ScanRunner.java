package dev.tacit.sdk.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.planner.scan.PathPlanner;
import dev.tacit.planner.scan.plan.ScanPlan;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.step.StepRun;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  private final Cache<TableInfo, Known> known;

  /**
   * Writes a table anew: one that is {@code outdated} in this release's format, and otherwise a
   * view that is behind.
   */
  public interface Renewal {
    void renew(Vault vault, String table, boolean outdated, Activity activity);
  }

  /**
   * What a plan needs of a table that has been opened at this version, and of its log as it was
   * then.
   */
  private record Known(TableShape shape, @Nullable String definition, LogSize log) {}

  /** Of the query, it has what two resolutions of one statement share. */
  private record Key(
      Block block,
      List<Column> columns,
      Map<String, Long> tables,
      List<TableInfo> views,
      Map<String, LogSize> logs,
      Map<Integer, Long> skipping,
      PathOptions options) {}

  /** A planned query, whose tables keep their versions until it is closed. */
  public record Session(ScanPlan plan, TableSource.OpenTables tables, Activity activity)
      implements AutoCloseable {
    /** A read keeps its pages in the scratch space. */
    public StepRun step(int number, Scratch scratch) {
      ScanStep step =
          new ScanStep(
              Objects.requireNonNull(plan.steps().get(number)),
              () -> plan.explainer().apply(number),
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

  /** {@code skipping} is as {@link IndexedOffsets} finds it. */
  public Session open(
      Resolved query,
      Snapshot snapshot,
      Map<Integer, Long> skipping,
      PathOptions options,
      Activity activity) {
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
    List<TableInfo> read = Stream.concat(named.stream(), views.stream()).distinct().toList();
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
    Function<Map<TableInfo, Known>, ScanPlan> planner =
        tables -> {
          Map<String, LogSize> logs = new HashMap<>();
          tables.values().stream()
              .filter(table -> table.log.slots() > 0)
              .forEach(table -> logs.put(table.shape.name(), table.log));
          Key key =
              new Key(
                  query.block(), query.columns(), query.tables(), views, logs, skipping, options);
          return plans.get(
              key,
              absent ->
                  Deadline.cancellable(
                      activity::checkWanted, () -> plan(query, key, snapshot, tables)));
        };
    planAhead(read, planner);
    TableSource.OpenTables opened = source.open(held, activity);
    try {
      requireUpgraded(held, opened.tables(), activity);
      held.forEach(table -> requireAsListed(opened.get(table.name()), snapshot));
      read.forEach(table -> requireSameRows(table, opened.tables()));
      Map<TableInfo, Known> tables = new HashMap<>();
      for (TableInfo table : read) {
        OpenTable open = opened.get(table.name());
        tables.put(table, new Known(open.shape, open.definition, open.logSize().coarse()));
      }
      known.putAll(tables);
      return new Session(
          unlessViewsHelp(
              () -> planner.apply(tables), Objects.requireNonNull(behind.get(true)), activity),
          opened,
          activity);
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /**
   * A query does without the views that are behind while it can do so quickly. Otherwise they are
   * built, and it starts again.
   */
  private ScanPlan unlessViewsHelp(
      Supplier<ScanPlan> planner, List<TableInfo> behind, Activity activity) {
    ScanPlan plan;
    try {
      plan = planner.get();
    } catch (TacitException refusal) {
      if (behind.isEmpty() || refusal.code() == ErrorCode.CANCELLED) {
        throw refusal;
      }
      throw renew(behind, activity)
          ? TableInfo.changed(behind.get(0).name())
          : stale(behind.get(0));
    }
    if (plan.lastResort() && !behind.isEmpty() && renew(behind, activity)) {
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
      views.forEach(view -> renewal.renew(vault, view.name(), false, activity));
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
  private void planAhead(List<TableInfo> read, Function<Map<TableInfo, Known>, ScanPlan> planner) {
    Map<TableInfo, Known> tables = known.getAllPresent(read);
    try {
      if (tables.size() == read.size()) {
        Objects.requireNonNull(planner.apply(tables));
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

  /** The refusal of a view that is behind its tables. */
  public static TacitException stale(TableInfo view) {
    return new TacitException(
        ErrorCode.STALE_VIEW,
        "View "
            + view.name()
            + " was built before its tables last changed. Run: REFRESH MATERIALIZED VIEW "
            + SqlWriter.name(view.name()));
  }

  private ScanPlan plan(Resolved query, Key key, Snapshot snapshot, Map<TableInfo, Known> tables) {
    List<View> views = new ArrayList<>();
    for (TableInfo view : key.views) {
      String definition =
          Objects.requireNonNull(Objects.requireNonNull(tables.get(view)).definition);
      View.of(view, Resolved.ofView(definition, snapshot).block()).ifPresent(views::add);
    }
    return new PathPlanner(
            query,
            tables.values().stream()
                .collect(Collectors.toMap(table -> table.shape.name(), table -> table.shape)),
            key.logs,
            views,
            key.skipping,
            key.options,
            vault.keys::ring,
            optimizer)
        .plan();
  }
}
