package dev.tacit.sdk.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.planner.scan.PathPlanner;
import dev.tacit.planner.scan.plan.ScanPlan;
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
import dev.tacit.sdk.vault.Store;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.view.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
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
  private final BiConsumer<String, Activity> upgrade;
  private final Cache<Key, ScanPlan> plans =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_NODES)
          .<Key, ScanPlan>weigher(
              (key, plan) ->
                  1000
                      + plan.scans().mapToInt(scan -> scan.circuit().nodes().size()).sum()
                      + plan.steps().values().stream()
                          .flatMap(step -> step.plan().fetches())
                          .mapToInt(fetch -> fetch.program().circuit().nodes().size())
                          .sum())
          .build();

  private final Cache<TableInfo, Known> known = Caffeine.newBuilder().maximumSize(1000).build();

  /** What a plan needs of a table that has been opened at this version. */
  private record Known(TableShape shape, @Nullable String definition) {}

  /** Of the query, it has what two resolutions of one statement share. */
  private record Key(
      Block block,
      List<Column> columns,
      Map<String, Long> tables,
      List<TableInfo> views,
      Map<Integer, Long> skipping,
      PathOptions options) {}

  /** A planned query, whose tables keep their versions until it is closed. */
  public record Session(
      ScanPlan plan, Store.Reader reader, Map<String, OpenTable> tables, Activity activity)
      implements AutoCloseable {
    /** A read keeps its pages in the scratch space. */
    public StepRun step(int number, Scratch scratch) {
      ScanStep step =
          new ScanStep(
              Objects.requireNonNull(plan.steps().get(number)),
              () -> plan.explainer().apply(number),
              new ScanRequests(reader, tables, activity),
              scratch);
      step.check();
      return step;
    }

    @Override
    public void close() {
      reader.close();
    }
  }

  /** {@code upgrade} writes the table of that name anew, in this release's format. */
  public ScanRunner(Vault vault, Optimizer optimizer, BiConsumer<String, Activity> upgrade) {
    this.upgrade = upgrade;
    this.optimizer = optimizer;
    this.vault = vault;
  }

  /** {@code skipping} is as {@link IndexedOffsets} finds it. */
  public Session open(
      Resolved query,
      Snapshot snapshot,
      Map<Integer, Long> skipping,
      PathOptions options,
      Activity activity) {
    List<TableInfo> named = query.encrypted();
    named.forEach(table -> requireCurrent(table, snapshot, activity));
    List<TableInfo> views =
        snapshot.tables().stream()
            .filter(
                view ->
                    view.view()
                        && query.tables().keySet().containsAll(view.sources().keySet())
                        && vault.isCurrent(view, snapshot, activity))
            .toList();
    List<TableInfo> read = Stream.concat(named.stream(), views.stream()).distinct().toList();
    // Holding a view's tables too makes the service reject a snapshot in which it only seems
    // current.
    Stream<TableInfo> behind =
        named.stream()
            .flatMap(view -> view.sources().keySet().stream())
            .flatMap(name -> snapshot.find(name).stream());
    List<TableInfo> held = Stream.concat(read.stream(), behind).distinct().toList();
    Key key = new Key(query.block(), query.columns(), query.tables(), views, skipping, options);
    Function<Map<TableInfo, Known>, ScanPlan> planner =
        shapes -> plan(query, key, snapshot, shapes);
    planAhead(key, read, planner);
    Store.Reader reader = vault.read(held, activity);
    try {
      Map<String, OpenTable> tables = new HashMap<>();
      held.forEach(table -> tables.put(table.name(), vault.open(reader, table, activity)));
      requireUpgraded(held, tables, activity);
      read.forEach(table -> requireSameRows(table, tables));
      tables.keySet().retainAll(read.stream().map(TableInfo::name).toList());
      Map<TableInfo, Known> opened = new HashMap<>();
      for (TableInfo table : read) {
        OpenTable open = Objects.requireNonNull(tables.get(table.name()));
        opened.put(table, new Known(open.shape, open.definition));
      }
      known.putAll(opened);
      return new Session(
          plans.get(
              key,
              absent -> Deadline.cancellable(activity::checkWanted, () -> planner.apply(opened))),
          reader,
          tables,
          activity);
    } catch (RuntimeException e) {
      reader.close();
      throw e;
    }
  }

  /**
   * Constants of other types need a plan of their own. Made between two requests, it would show
   * that they differ from those of an earlier run.
   */
  private void planAhead(
      Key key, List<TableInfo> read, Function<Map<TableInfo, Known>, ScanPlan> planner) {
    Map<TableInfo, Known> tables = known.getAllPresent(read);
    try {
      if (tables.size() == read.size()) {
        plans.asMap().computeIfAbsent(key, absent -> planner.apply(tables));
      }
    } catch (TacitException refusal) {
      // The tables may have changed since, and only the reader tells. Otherwise it is refused
      // again.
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
    outdated.forEach(name -> upgrade.accept(name, activity));
    if (!outdated.isEmpty()) {
      throw TableInfo.changed(outdated.get(0));
    }
  }

  private void requireCurrent(TableInfo table, Snapshot snapshot, Activity activity) {
    if (!vault.isCurrent(table, snapshot, activity)) {
      throw stale(table);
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
            views,
            key.skipping,
            key.options,
            vault.keys::ring,
            optimizer)
        .plan();
  }
}
