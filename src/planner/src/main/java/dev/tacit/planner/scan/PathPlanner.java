package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Verify;
import dev.tacit.planner.scan.outcome.Allowance;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.outcome.Outcome;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.pack.ScanLimits;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.planner.scan.plan.PlannedStep;
import dev.tacit.planner.scan.plan.ScanPlan;
import dev.tacit.planner.scan.rule.ScanChooser;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.plan.ReadLimit;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.split.PagedSteps;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Splitter;
import dev.tacit.sql.split.Step;
import dev.tacit.sql.view.View;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses the path of each step of a query on encrypted tables. The server comes first, while its
 * paths are quick and sure to give an answer. The client reads what is left, if that fits its
 * limit. Otherwise the server does what it can at any price, or the query is refused with what
 * would help.
 */
public final class PathPlanner {
  /** What any query may spend on the server before a read is preferred. */
  private static final double BASE_SECONDS = 5;

  /** Ten of stock Lattigo's products, at their quickest. */
  private static final double SECONDS_PER_CHUNK = 0.25;

  /** The least that a sum or a secret scalar costs: a key switch, and a product in each chunk. */
  private static final double SECONDS_PER_TERM = 0.001;

  private static final double SECONDS_PER_TERM_AND_CHUNK = 0.0001;

  private final Resolved resolved;
  private final ScanContext setting;
  private final List<View> views;
  private final Map<Integer, Long> skipping;

  /**
   * Takes what a plan depends on, all of which is public.
   *
   * @param shapes by name, of the query's encrypted tables and of the views
   * @param logs the same, of those whose log is not empty
   * @param skipping as {@link IndexedOffsets} finds it
   * @param rings gives the ring of a name
   */
  public PathPlanner(
      Resolved resolved,
      Map<String, TableShape> shapes,
      Map<String, LogSize> logs,
      List<View> views,
      Map<Integer, Long> skipping,
      PathOptions options,
      Function<String, Ring> rings,
      Optimizer optimizer) {
    this.resolved = resolved;
    this.setting = new ScanContext(shapes, logs, rings, optimizer, options, Allowance.ANY);
    this.views = views;
    this.skipping = skipping;
  }

  public ScanPlan plan() {
    Delegation assigned = newDelegation();
    if (setting.options().server().isEmpty()) {
      assigned.readAll();
    }
    ScanPlan quick = quick(assigned);
    long bytes = assigned.readBytes();
    return bytes == 0 || setting.options().maxRead().allows(bytes)
        ? quick
        : atAnyPrice(ReadLimit.covering(bytes)).asLastResort();
  }

  /** The server has no part in a table whose rows are all in its log. */
  private Delegation newDelegation() {
    Delegation assigned = new Delegation(resolved.block(), setting.shapes(), views, skipping);
    assigned.readWhere(table -> table.rows() == 0 && setting.logs().containsKey(table.name()));
    return assigned;
  }

  /** The plan that reads whatever the server cannot do quickly and surely. */
  private ScanPlan quick(Delegation assigned) {
    int chunks =
        resolved.encrypted().stream()
            .map(table -> setting.shape(table.name()))
            .mapToInt(table -> table.chunks(setting.ring(table)))
            .sum();
    double budget = BASE_SECONDS + SECONDS_PER_CHUNK * chunks;
    Allowance allowance =
        new Allowance(budget / (SECONDS_PER_TERM + SECONDS_PER_TERM_AND_CHUNK * chunks), false);
    StepPaths paths = new StepPaths(setting.with(allowance), RowCap.Advice.NONE);
    Map<Step, Outcome<PlannedStep>> known = new HashMap<>();
    while (true) {
      Query query = splitOrReadAll(assigned);
      Map<Integer, PlannedStep> planned = new TreeMap<>();
      Map<Block.Stored, Step> blamed = new LinkedHashMap<>();
      for (int i : encryptedSteps(query)) {
        Step step = query.steps().get(i);
        Outcome<PlannedStep> outcome = known.computeIfAbsent(step, paths::plan);
        outcome
            .obstacle()
            .ifPresentOrElse(
                obstacle -> blamed.putIfAbsent(culprit(step, obstacle), step),
                () -> planned.put(i, outcome.plan()));
      }
      ScanPlan plan = assemble(query, planned, paths);
      if (blamed.isEmpty() && plan.seconds() <= budget) {
        return plan;
      } else if (blamed.isEmpty()) {
        // Of a join, the smallest side is read first.
        Step slowest =
            Collections.max(planned.values(), Comparator.comparingDouble(PlannedStep::seconds))
                .step();
        blamed.put(
            sources(slowest)
                .min(Comparator.comparingLong(source -> source.table().rows()))
                .orElseThrow(),
            slowest);
      }
      boolean moved = false;
      for (Map.Entry<Block.Stored, Step> blame : blamed.entrySet()) {
        Block.Stored source = blame.getKey();
        moved |=
            assigned.withdraw(source)
                || (byKey(blame.getValue(), source)
                    && assigned.list(Obstacle.Unfit.slow(source.id())))
                || assigned.read(source);
      }
      Verify.verify(moved || assigned.readAll(), "a read met an obstacle");
    }
  }

  /** Too many steps for the server are one more reason to read. */
  private Query splitOrReadAll(Delegation assigned) {
    try {
      return split(assigned);
    } catch (TacitException e) {
      if (e.code() != ErrorCode.LIMIT_EXCEEDED || !assigned.readAll()) {
        throw e;
      }
      return split(assigned);
    }
  }

  /**
   * The plan that reads only what the server cannot do at all, and fetches the matching rows of
   * what is too large for that.
   *
   * @param enough the limit under which the quick plan would run
   */
  private ScanPlan atAnyPrice(ReadLimit enough) {
    Remedies remedies = new Remedies(resolved.block(), setting, enough);
    Delegation assigned = newDelegation();
    Map<String, TableShape> assumed = new TreeMap<>(setting.shapes());
    StepPaths paths =
        new StepPaths(
            setting.with(assumed),
            (source, refusal) -> remedies.late(refusal, assigned.whyListed(source)));
    search:
    while (true) {
      Query query = split(assigned);
      Map<Integer, PlannedStep> planned = new TreeMap<>();
      for (int i : encryptedSteps(query)) {
        Step step = query.steps().get(i);
        Outcome<PlannedStep> outcome = paths.plan(step);
        if (outcome.obstacle().isPresent()) {
          giveWay(step, outcome.obstacle().get(), assigned, assumed, remedies);
          continue search;
        }
        planned.put(i, outcome.plan());
      }
      if (!assumed.equals(setting.shapes())) {
        throw remedies.deepen(assumed);
      }
      ScanPlan plan = assemble(query, planned, paths);
      ScanLimits.excess(
              plan.scans().mapToDouble(Scan::cpuSeconds).sum(),
              (double) setting.options().scanSeconds(),
              "seconds of CPU")
          .ifPresent(
              refusal -> {
                throw remedies.orRead(refusal);
              });
      return plan;
    }
  }

  private void giveWay(
      Step step,
      Obstacle obstacle,
      Delegation assigned,
      Map<String, TableShape> assumed,
      Remedies remedies) {
    Block.Stored source = culprit(step, obstacle);
    // A view's rows are joined already, so fetching those beats going back to its tables.
    boolean fetchFirst = byKey(step, source) || (step.rows() == null && assigned.offered(source));
    if ((obstacle instanceof Obstacle.Unfit reason
            && ((fetchFirst && assigned.list(reason)) || assigned.withdraw(source)))
        || (setting.options().maxRead().allows(assigned.readBytesWith(source))
            && assigned.read(source))) {
      assumed.putAll(setting.shapes());
    } else if (obstacle instanceof Obstacle.TooDeep deep) {
      // Planning on with a deeper table finds the depth that really is enough, noise included.
      assumed.put(
          deep.table(), remedies.deeper(requireNonNull(assumed.get(deep.table())), deep.atLeast()));
    } else if (obstacle instanceof Obstacle.Unfit reason) {
      if (step.rows() != null || !assigned.list(reason)) {
        throw remedies.after(
            assigned.whyListed(reason.source()).orElse(reason),
            setting.shape(source.table().name()));
      }
      assumed.putAll(setting.shapes());
    }
  }

  private boolean byKey(Step step, Block.Stored source) {
    return step.rows() == null
        && LookupPlanner.byKey(step.block(), source.id(), setting.shape(source.table().name()));
  }

  private Query split(Delegation assigned) {
    Query query = Splitter.split(resolved, assigned.storage(), setting.optimizer());
    return setting.options().paged() ? PagedSteps.of(query, setting.options().rows()) : query;
  }

  private static List<Integer> encryptedSteps(Query query) {
    return IntStream.range(0, query.steps().size())
        .filter(step -> query.steps().get(step).encrypted())
        .boxed()
        .toList();
  }

  private static Stream<Block.Stored> sources(Step step) {
    return step.block().from().parts().map(Block.Stored.class::cast);
  }

  private static Block.Stored culprit(Step step, Obstacle obstacle) {
    return sources(step)
        .filter(
            source ->
                obstacle instanceof Obstacle.Unfit unfit
                    ? source.id() == unfit.source()
                    : source.table().name().equals(((Obstacle.TooDeep) obstacle).table()))
        .findFirst()
        .orElseGet(() -> sources(step).findFirst().orElseThrow());
  }

  private static ScanPlan assemble(Query query, Map<Integer, PlannedStep> steps, StepPaths paths) {
    return new ScanPlan(
        query, steps, step -> explain(requireNonNull(steps.get(step)), paths), false);
  }

  /** It plans the step again, without the depth rules. */
  private static Explained explain(PlannedStep planned, StepPaths paths) {
    ScanContext setting = paths.setting();
    Outcome<PlannedStep> bare =
        new StepPaths(
                setting.with(setting.optimizer().without(ScanChooser.DEPTH_RULES)), paths.advice())
            .plan(planned.step());
    Optional<Integer> depth =
        bare.obstacle().orElse(null) instanceof Obstacle.TooDeep deep
            ? Optional.of(deep.atLeast())
            : bare.obstacle().isPresent()
                ? Optional.empty()
                : Stream.concat(
                        bare.plan().plan().scans().map(Scan::depth),
                        bare.plan().plan().fetches().map(fetch -> fetch.round().depth()))
                    .max(Integer::compare)
                    .or(() -> Optional.of(0));
    return new Explained(
        planned.plan().passes().map(AggregateScan.Pass::optimization).toList(), depth.orElse(null));
  }
}
