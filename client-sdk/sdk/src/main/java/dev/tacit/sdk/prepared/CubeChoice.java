package dev.tacit.sdk.prepared;

import dev.tacit.planner.prepared.CubeRead;
import dev.tacit.planner.prepared.CubeTemplate;
import dev.tacit.planner.prepared.StoredCube;
import dev.tacit.planner.scan.CubePaths;
import dev.tacit.planner.scan.plan.ScanPlan;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SettingOffer;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.table.Snapshot;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.vault.TableKeys;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Parsed;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.split.Step;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the cubes that a query could read, and between those and the other paths. It is for
 * one thread.
 */
public final class CubeChoice {
  /** No other path is worth a search to save less. */
  private static final double CHEAP_SECONDS = 0.5;

  private static final Set<ErrorCode> REFUSALS =
      Set.of(ErrorCode.LIMIT_EXCEEDED, ErrorCode.UNSUPPORTED, ErrorCode.MISSING_ROLE);

  private final Snapshot snapshot;
  private final List<CubeState> cubes;
  private final boolean gate;
  private final Function<CubeState, Optional<StoredCube>> stored;
  private boolean lacksGate;

  /** With {@code gate}, a step whose verdicts a gate could give must have one. */
  public CubeChoice(Snapshot snapshot, List<CubeState> cubes, TableKeys keys, boolean gate) {
    this.snapshot = snapshot;
    this.cubes = cubes;
    this.gate = gate;
    Map<TableInfo, Optional<StoredCube>> known = new HashMap<>();
    this.stored =
        cube -> known.computeIfAbsent(cube.listed(), listed -> cube.stored(snapshot, keys));
  }

  /** Gives a query with stand-ins for some of its tables. */
  public static Function<Set<String>, Resolved> resolver(
      Parsed query, Snapshot snapshot, Optimizer optimizer) {
    return names ->
        query
            .again()
            .resolve(
                new Snapshot(
                    snapshot.withLogs().tables().stream()
                        .map(
                            table ->
                                names.contains(table.name()) ? CubeTemplate.standIn(table) : table)
                        .toList()),
                optimizer);
  }

  /** The tables of a query that a cube may be built from, as they are stored. */
  public static List<TableInfo> tablesOf(Resolved query, Snapshot snapshot) {
    return query.encrypted().stream()
        .filter(table -> !table.view())
        .map(table -> snapshot.require(table.name()))
        .toList();
  }

  public static Gate.@Nullable Request gateOf(Step step) {
    return step.verdict() == null ? null : step.verdict().request();
  }

  /** The cheapest way in which one of the cubes serves a step. */
  public Optional<CubeRead> serve(Step step, CubeTemplate template) {
    Set<String> tables = template.tables.stream().map(TableInfo::name).collect(Collectors.toSet());
    Optional<CubeRead> best =
        cheapest(
            cubes.stream()
                .filter(cube -> cube.builtFrom().keySet().equals(tables))
                .map(stored)
                .flatMap(Optional::stream),
            step,
            template,
            gate);
    lacksGate |= gate && step.verdict() != null && best.isEmpty();
    return best;
  }

  /** The same among those cubes. */
  public static Optional<CubeRead> cheapest(
      Stream<StoredCube> cubes, Step step, CubeTemplate template, boolean gate) {
    return cubes
        .flatMap(cube -> cube.serve(template, gateOf(step)).stream())
        .filter(read -> read.gated() || !gate || step.verdict() == null)
        .min(Comparator.comparingDouble(CubeRead::cost));
  }

  /** Empty unless cubes serve some of its steps, and the rest can run beside those. */
  public Optional<ScanPlan> onCubes(Resolved query, CubePaths paths) {
    List<TableInfo> tables =
        tablesOf(query, snapshot).stream()
            .filter(
                table ->
                    gate
                        || cubes.stream()
                            .anyMatch(cube -> cube.builtFrom().containsKey(table.name())))
            .toList();
    return unlessRefused(() -> paths.plan(tables, this::serve));
  }

  /** The plan on cubes, unless the server has a cheaper one without them. */
  public ScanPlan plan(Resolved query, CubePaths paths) {
    ScanPlan onCubes = onCubes(query, paths).orElse(null);
    if (lacksGate) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "The server is to decide on the groups, and no cube of this query has a gate. Build one"
              + " with `tacit prepare --gate` and the same SQL, or leave the gate off.");
    } else if (onCubes == null) {
      return without(query, paths);
    } else if (gate
        || (onCubes.seconds() <= CHEAP_SECONDS && !onCubes.lastResort() && !onCubes.reads())) {
      return onCubes;
    }
    return unlessRefused(() -> Optional.of(paths.others().apply(query)))
        .filter(
            other ->
                !other.lastResort()
                    && (onCubes.lastResort()
                        || (!other.reads()
                            && (onCubes.reads() || other.seconds() < onCubes.seconds()))))
        .orElse(onCubes);
  }

  /** Its refusal offers to prepare the query, if that may help. */
  private ScanPlan without(Resolved query, CubePaths paths) {
    try {
      return paths.others().apply(query);
    } catch (TacitException refusal) {
      boolean helps =
          refusal.offers().stream()
                  .anyMatch(offer -> offer.kind() == SettingOffer.Kind.RAISE_READ_LIMIT)
              && unlessRefused(() -> Optional.of(paths.couldServe(tablesOf(query, snapshot))))
                  .orElse(false);
      throw helps
          ? refusal.offering(
              Stream.concat(refusal.offers().stream(), Stream.of(SettingOffer.PREPARE)).toList())
          : refusal;
    }
  }

  /** A query may be refused on one set of paths and run on another. */
  public static <T> Optional<T> unlessRefused(Supplier<Optional<T>> planning) {
    try {
      return planning.get();
    } catch (TacitException e) {
      if (!REFUSALS.contains(e.code())) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
