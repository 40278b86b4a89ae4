package dev.tacit.sdk.change;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.tacit.planner.prepared.CubeDefinition;
import dev.tacit.planner.prepared.CubeDraft;
import dev.tacit.planner.prepared.CubeRead;
import dev.tacit.planner.prepared.CubeTemplate;
import dev.tacit.planner.prepared.StoredCube;
import dev.tacit.planner.scan.CubePaths;
import dev.tacit.planner.scan.PathOptions;
import dev.tacit.planner.scan.PathPlanner;
import dev.tacit.planner.scan.plan.PlannedStep;
import dev.tacit.planner.scan.plan.ScanPlan;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.ByteSizes;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.prepared.CubeChoice;
import dev.tacit.sdk.prepared.CubeState;
import dev.tacit.sdk.vault.Vault;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.split.Step;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds the cubes of some queries, from one read of their tables and in one commit. It never looks
 * at a constant.
 *
 * @param kinds the layouts to choose from
 */
public record CubePreparation(
    Vault vault,
    PathOptions options,
    Optimizer optimizer,
    Set<String> kinds,
    ChangeProgress progress,
    Activity activity) {
  /** A cube that moves no more than this for a query is never refused for its traffic. */
  private static final long SMALL_BYTES = 16_000_000;

  /** A cube that serves a step in this many seconds is never refused for its time, or outdone. */
  private static final double QUICK_SECONDS = 1;

  /**
   * What came of one query.
   *
   * @param cubes the ids of those that serve it, new or not
   * @param refusals why a step has none
   * @param seconds that it took, with the read of the tables if it was the first to need them
   */
  public record Prepared(List<String> cubes, List<String> refusals, double seconds) {
    public static Prepared nothing(String... refusals) {
      return new Prepared(List.of(), List.of(refusals), 0);
    }
  }

  /** The queries must have their views expanded. */
  public List<Prepared> run(List<Parsed> queries) {
    Snapshot listed = vault.store.snapshot(activity);
    for (int i = 0; i < queries.size(); i++) {
      Parsed query = queries.get(i);
      numbered(i, queries.size(), () -> resolve(query, listed).bind(query.secrets()));
    }
    List<String> tables =
        queries.stream()
            .flatMap(query -> aggregated(resolve(query, listed), listed).stream())
            .map(TableInfo::name)
            .distinct()
            .toList();
    if (tables.isEmpty()) {
      return Collections.nCopies(queries.size(), Prepared.nothing());
    }
    CubeUpkeep.fold(vault, tables, progress, activity);
    return Autocommit.run(
        vault,
        progress,
        activity,
        work -> {
          List<Resolved> resolved =
              queries.stream().map(query -> resolve(query, work.snapshot())).toList();
          try (CubeSources sources =
              new CubeSources(
                  work,
                  resolved.stream()
                      .filter(query -> !aggregated(query, work.snapshot()).isEmpty())
                      .map(Resolved::block)
                      .toList())) {
            return Streams.zip(
                    queries.stream(),
                    resolved.stream(),
                    (parsed, query) -> new OneQuery(work, sources, query).prepare(parsed))
                .toList();
          }
        });
  }

  /** Does some work for one of so many queries. Its failure says which. */
  public static <T> T numbered(int index, int count, Supplier<T> work) {
    try {
      return work.get();
    } catch (TacitException e) {
      throw count == 1 ? e : e.after("Query " + (index + 1) + ": ");
    }
  }

  private Resolved resolve(Parsed query, Snapshot snapshot) {
    return query.again().resolve(snapshot.withLogs(), optimizer);
  }

  /** Its encrypted tables, unless it only returns rows of one. */
  private static List<TableInfo> aggregated(Resolved query, Snapshot snapshot) {
    boolean onlyRows =
        query.block().groupBy() == null
            && query.block().tables().count() == 1
            && query
                .block()
                .leaves()
                .flatMap(leaf -> leaf.blocks().stream())
                .allMatch(block -> block.groupBy() == null);
    return onlyRows ? List.of() : CubeChoice.tablesOf(query, snapshot);
  }

  /** Chooses the cubes of a query's steps, and then writes those that its plan uses. */
  private final class OneQuery {
    private final Workspace work;
    private final CubeSources sources;
    private final Resolved query;
    private final Map<String, CubeState> existing = new TreeMap<>();
    private final Map<String, CubeWriter> drafts = new LinkedHashMap<>();
    private final Map<String, String> refusals = new LinkedHashMap<>();
    private final CubeChoice current;

    OneQuery(Workspace work, CubeSources sources, Resolved query) {
      this.work = work;
      this.sources = sources;
      this.query = query;
      work.snapshot().cubesWithin(query.tables().keySet()).stream()
          .filter(vault::hasKey)
          .forEach(cube -> existing.put(cube.name(), CubeState.of(cube, work.open(cube))));
      this.current =
          new CubeChoice(
              work.snapshot(),
              existing.values().stream()
                  .filter(cube -> !CubeUpkeep.hasOtherRows(work, cube))
                  .toList(),
              vault.keys,
              options.gate());
    }

    Prepared prepare(Parsed parsed) {
      double started = activity.seconds();
      Map<String, TableShape> shapes =
          query.encrypted().stream()
              .collect(Collectors.toMap(TableInfo::name, table -> work.open(table.name()).shape));
      CubePaths paths =
          new CubePaths(
              CubeChoice.resolver(parsed, work.snapshot(), optimizer),
              mixed ->
                  new PathPlanner(
                          mixed,
                          shapes,
                          Map.of(),
                          List.of(),
                          Map.of(),
                          options.withMaxRead(ReadLimit.ANYTHING),
                          vault.keys::ring,
                          optimizer)
                      .plan());
      List<StoredCube> used =
          CubeChoice.unlessRefused(
                  () -> paths.plan(aggregated(query, work.snapshot()), this::serve))
              .stream()
              .flatMap(ScanPlan::cubes)
              .map(read -> read.cube)
              .toList();
      drafts.keySet().retainAll(Lists.transform(used, StoredCube::name));
      for (CubeWriter writer : drafts.values()) {
        progress.cubePlanned(writer.listed());
        writer.write();
      }
      return new Prepared(
          used.stream().map(StoredCube::id).distinct().toList(),
          List.copyOf(refusals.values()),
          activity.seconds() - started);
    }

    private Optional<CubeRead> serve(Step step, CubeTemplate template) {
      Optional<CubeRead> served =
          Stream.of(
                  current.serve(step, template),
                  CubeChoice.cheapest(
                      drafts.values().stream().map(writer -> writer.draft.read.cube),
                      step,
                      template,
                      options.gate()))
              .flatMap(Optional::stream)
              .min(Comparator.comparingDouble(CubeRead::cost));
      if (refusals.containsKey(template.sql)
          || served
              .filter(
                  read ->
                      read.cost() <= QUICK_SECONDS || read.cube.template().sql.equals(template.sql))
              .isPresent()) {
        return served;
      }
      try {
        CubeWriter writer = draft(step, template);
        if (served.filter(read -> read.cost() <= 2 * writer.draft.read.cost()).isPresent()) {
          return served;
        }
        requireCheaperThanRead(writer);
        drafts.put(writer.name(), writer);
        return Optional.of(writer.draft.read);
      } catch (TacitException e) {
        if (!CubeUpkeep.REFUSALS.contains(e.code())) {
          throw e;
        } else if (served.isEmpty()) {
          refusals.put(
              template.sql,
              "A step on "
                  + String.join(", ", Lists.transform(template.tables, TableInfo::name))
                  + " gets no cube. "
                  + e.withoutOffers());
        }
        return served;
      }
    }

    private CubeWriter draft(Step step, CubeTemplate template) {
      Gate.Request gate = CubeChoice.gateOf(step);
      CubeState old =
          existing.get(
              TableInfo.CUBE_PREFIX
                  + CubeDefinition.id(template.sql, options.gate() ? gate : null));
      CubeDefinition before = old == null ? null : old.definition();
      return new CubeWriter(
          work,
          sources,
          CubeDraft.of(
              sources.cells(template),
              CubeWriter.choices(work, template, gate, options.gate(), kinds),
              before),
          before);
    }

    /**
     * As for any path, the server comes first while it is quick. One who forbids reads, or asks for
     * a gate, has no choice.
     */
    private void requireCheaperThanRead(CubeWriter writer) {
      CubeRead read = writer.draft.read;
      List<StepPlan.Read> reads = sources.readsOf(read.step);
      long readBytes = reads.stream().mapToLong(StepPlan.Read::bytes).sum();
      double readSeconds = reads.stream().mapToDouble(StepPlan.Read::seconds).sum();
      long bytes = read.bytes() + writer.definition.outlineBytes();
      double seconds =
          read.rounds()
              * PlannedStep.seconds(read.price(), read.requestBytes() + read.replyBytes());
      if (!options.maxRead().equals(ReadLimit.NOTHING)
          && !read.gated()
          && (bytes > Math.max(readBytes, SMALL_BYTES)
              || seconds > Math.max(readSeconds, QUICK_SECONDS))) {
        throw new TacitException(
            ErrorCode.LIMIT_EXCEEDED,
            String.format(
                Locale.ROOT,
                "It would cost more to query than a read: about %.1f s of CPU and %s, against %.1f"
                    + " s and %s. Let the query read, or build the cube all the same with `tacit"
                    + " prepare --max-read 0`.",
                seconds,
                ByteSizes.text(bytes),
                readSeconds,
                ByteSizes.text(readBytes)));
      }
    }
  }
}
