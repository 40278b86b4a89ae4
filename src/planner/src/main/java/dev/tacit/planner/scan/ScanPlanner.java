package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.mask.Conditions;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.outcome.Obstacles;
import dev.tacit.planner.scan.outcome.Outcome;
import dev.tacit.planner.scan.owner.RowFailure;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.pack.ScanLimits;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.planner.scan.plan.FailureCheck;
import dev.tacit.planner.scan.plan.ScanPlan;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.planner.scan.rule.ScanChooser;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.TableRings;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.SettingOffer;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Explained;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Encryption;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.algebra.SqlWriter;
import dev.tacit.sql.optimizer.Optimizer;
import dev.tacit.sql.resolve.Resolved;
import dev.tacit.sql.split.PagedSteps;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Splitter;
import dev.tacit.sql.split.Step;
import dev.tacit.sql.split.Storage;
import dev.tacit.sql.view.View;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans a query on encrypted tables, or refuses it with the statement that would let it run. */
public final class ScanPlanner {
  private final Resolved resolved;
  private final ScanContext setting;
  private final List<View> views;
  private final @Nullable Integer maxRows;
  private boolean paged;
  // Why each source is listed.
  private final Map<Integer, Obstacle.Unfit> listed = new HashMap<>();
  private final Set<Expr> unmasked = new HashSet<>();

  /**
   * Takes what a plan depends on, all of which is public.
   *
   * @param shapes by name, of the query's encrypted tables and of the views
   * @param maxRows the row cap, or null if the user gave none
   * @param rings gives the ring of a name
   */
  public ScanPlanner(
      Resolved resolved,
      Map<String, TableShape> shapes,
      List<View> views,
      @Nullable Integer maxRows,
      Function<String, Ring> rings,
      Optimizer optimizer) {
    this.resolved = resolved;
    this.setting =
        new ScanContext(
            shapes, rings, optimizer, listed.keySet(), Objects.requireNonNullElse(maxRows, 0));
    this.views = views;
    this.maxRows = maxRows;
  }

  /** As {@link #plan}, with the answer's rows in pages. */
  public ScanPlan planPages() {
    paged = true;
    return plan();
  }

  /** Each obstacle moves work to the client or deepens a table, and so there is an end to them. */
  public ScanPlan plan() {
    Map<String, TableShape> assumed = new TreeMap<>(setting.shapes());
    while (true) {
      Query query =
          Splitter.split(
              resolved,
              new Storage(
                  setting.shapes(), views, Set.copyOf(listed.keySet()), Set.copyOf(unmasked)),
              setting.optimizer());
      if (unmasked.addAll(unmaskable(query))) {
        continue;
      }
      Outcome<ScanPlan> outcome =
          steps(
              paged
                  ? PagedSteps.of(query, Objects.requireNonNullElse(maxRows, Limits.DEFAULT_ROWS))
                  : query,
              setting.with(assumed, setting.optimizer()));
      Obstacle obstacle = outcome.obstacle().orElse(null);
      if (obstacle instanceof Obstacle.TooDeep deep) {
        // Planning on with a deeper table finds the depth that really is enough, noise included.
        assumed.put(
            deep.table(),
            deeper(requireNonNull(assumed.get(deep.table())), deep.atLeast(), setting.rings()));
      } else if (obstacle instanceof Obstacle.Unfit unfit) {
        if (listed.putIfAbsent(unfit.source(), unfit) != null) {
          throw unfit.refusal();
        }
        assumed.putAll(setting.shapes());
      } else {
        return checked(outcome.plan(), assumed);
      }
    }
  }

  /** It plans the step again, without the depth rules. */
  private Explained explain(Step step, StepPlan plan) {
    Outcome<StepPlan> bare =
        step(
            step,
            setting.with(setting.shapes(), setting.optimizer().without(ScanChooser.DEPTH_RULES)));
    Optional<Integer> depth =
        bare.obstacle().orElse(null) instanceof Obstacle.TooDeep deep
            ? Optional.of(deep.atLeast())
            : bare.obstacle().isPresent()
                ? Optional.empty()
                : bare.plan().scans().map(Scan::depth).max(Integer::compare);
    return new Explained(
        plan.passes().map(AggregateScan.Pass::optimization).toList(), depth.orElse(null));
  }

  /**
   * The conditions on listed sources that no scan can apply, and that the client therefore must.
   */
  private List<Expr> unmaskable(Query query) {
    return query.steps().stream()
        .map(Step::block)
        .flatMap(
            block ->
                block.groupBy() == null
                        && block.from() instanceof Block.Stored stored
                        && listed.containsKey(stored.id())
                    ? block.where().stream()
                        .filter(
                            condition -> !masks(setting.shape(stored.table().name()), condition))
                    : Stream.empty())
        .toList();
  }

  private static boolean masks(TableShape table, Expr condition) {
    Obstacles obstacles = new Obstacles();
    Conditions conditions = new Conditions(new StoredColumns(table, obstacles));
    Stream.concat(
            Stream.of(condition),
            RowFailure.within(condition).stream().flatMap(failure -> failure.conditions().stream()))
        .forEach(test -> conditions.mask(new SignedCondition(test, true)));
    return !obstacles.any();
  }

  private Outcome<ScanPlan> steps(Query query, ScanContext assumed) {
    Map<Integer, StepPlan> steps = new TreeMap<>();
    Map<Integer, List<FailureCheck>> checks = new TreeMap<>();
    for (int i = 0; i < query.steps().size(); i++) {
      if (query.steps().get(i).encrypted()) {
        Outcome<StepPlan> step = step(query.steps().get(i), assumed);
        Block block = query.steps().get(i).block();
        Outcome<List<FailureCheck>> checked =
            step.then(sound -> new FailurePlanner(block, assumed).plan());
        if (checked.obstacle().isPresent()) {
          return Outcome.blocked(checked.obstacle().get());
        }
        checks.put(i, checked.plan());
        steps.put(i, step.plan());
      }
    }
    return Outcome.of(
        new ScanPlan(
            query,
            steps,
            checks,
            step -> explain(query.steps().get(step), requireNonNull(steps.get(step)))));
  }

  private ScanPlan checked(ScanPlan plan, Map<String, TableShape> assumed) {
    Map<String, TableShape> shapes = setting.shapes();
    if (!assumed.equals(shapes)) {
      throw deepen(
          assumed.values().stream()
              .filter(table -> !table.equals(shapes.get(table.name())))
              .toList(),
          shapes);
    }
    ScanLimits.excess(
            plan.scans().mapToDouble(Scan::cpuSeconds).sum(), Limits.CPU_SECONDS, "seconds of CPU")
        .ifPresent(
            refusal -> {
              throw refusal;
            });
    return plan;
  }

  private Outcome<StepPlan> step(Step step, ScanContext assumed) {
    Step.Rows rows = step.rows();
    if (rows == null) {
      return new StepPlanner(step.block(), assumed).plan();
    }
    Block.Stored source = (Block.Stored) step.block().from();
    Obstacle.Unfit unfit = listed.get(source.id());
    int cap =
        Objects.requireNonNullElse(
            maxRows, rows.answer() ? Limits.DEFAULT_ROWS : Limits.LISTED_ROWS);
    String problem = "More than " + cap + " rows of " + source.table().name() + " match. ";
    String advice;
    List<SettingOffer> offers;
    if (unfit == null) {
      advice =
          step.provisional()
              ? "The client joins or filters them further. Narrow the query."
              : "Add a LIMIT.";
      offers = rows.moreRows();
    } else {
      TacitException remedy =
          Remedies.after(unfit, resolved.block(), setting.shape(source.table().name()), setting);
      // Without a condition this would download the table, which only the user may ask for.
      if (maxRows == null
          && !rows.limited()
          && step.block().where().stream().allMatch(condition -> condition.sources().isEmpty())) {
        throw remedy;
      }
      advice =
          "The client fetches them because no scan can do their part: " + remedy.withoutOffers();
      offers = remedy.offers();
    }
    Function<Step.Rows, Outcome<StepPlan>> planner =
        wanted ->
            new RowPlanner(step.block(), assumed)
                .plan(
                    wanted,
                    cap,
                    () ->
                        new TacitException(ErrorCode.LIMIT_EXCEEDED, problem + advice)
                            .offering(offers));
    Outcome<StepPlan> sorted = planner.apply(rows);
    // All rows come anyway, so the client can sort them where the table lacks the depth to.
    return step.paged() && !rows.limited() && sorted.obstacle().isPresent()
        ? planner.apply(
            new Step.Rows(
                false, new SortOrder(List.of(), 0, Step.Rows.ALL), rows.answer(), rows.page()))
        : sorted;
  }

  private static TableShape deeper(TableShape table, int depth, Function<String, Ring> rings) {
    Ring ring =
        TableRings.find(TableRings.security(rings.apply(table.encryption().ring())), depth)
            .orElseThrow(
                () ->
                    new TacitException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "The query needs depth "
                            + depth
                            + " or more on "
                            + table.name()
                            + ", which no parameters of its security have. Use fewer or narrower"
                            + " conditions and factors."));
    return new TableShape(
        table.name(),
        table.rows(),
        new Encryption(table.encryption().keyId(), ring.name(), depth),
        table.columns(),
        table.sources());
  }

  private static TacitException deepen(List<TableShape> needed, Map<String, TableShape> actual) {
    return new TacitException(
        ErrorCode.LIMIT_EXCEEDED,
        needed.stream()
                .map(
                    table ->
                        "The query needs depth "
                            + table.encryption().depth()
                            + ", and "
                            + table.name()
                            + " has depth "
                            + requireNonNull(actual.get(table.name())).encryption().depth()
                            + ". ")
                .collect(Collectors.joining())
            + "Run: "
            + needed.stream()
                .map(
                    table ->
                        "ALTER TABLE "
                            + SqlWriter.name(table.name())
                            + " SET (depth = "
                            + table.encryption().depth()
                            + ")")
                .collect(Collectors.joining("; ")));
  }
}
