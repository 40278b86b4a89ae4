package dev.tacit.planner.scan;

import dev.tacit.planner.scan.outcome.Allowance;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.outcome.Outcome;
import dev.tacit.planner.scan.owner.RowFailure;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.planner.scan.plan.PlannedStep;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.planner.scan.sum.Sources;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.SortOrder;
import dev.tacit.sql.split.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Chooses the path of one step.
 *
 * @param advice for a step that fails on what it finds
 */
record StepPaths(ScanContext setting, RowCap.Advice advice) {
  Outcome<PlannedStep> plan(Step step) {
    Block block = step.block();
    if (step.readsTable()) {
      StepPlan read =
          StepPlan.Read.of(
              setting.shape(((Block.Stored) block.from()).table().name()),
              block.outputs().stream()
                  .filter(Expr.ColumnRef.class::isInstance)
                  .map(column -> ((Expr.ColumnRef) column).name()));
      return Outcome.of(new PlannedStep(step, read, List.of()));
    } else if (step.rows() != null) {
      return rows(step);
    }
    return allows(AccessPath.SCAN)
        ? checked(step, block, new StepPlanner(block, setting).plan())
        : unserved(step);
  }

  /**
   * A scan ends in the same fetch as a lookup, so an index is the cheaper way. But one that leaves
   * conditions to the client may find too many rows, and so comes after a scan that applies all.
   */
  private Outcome<PlannedStep> rows(Step step) {
    RowCap cap = RowCap.of(step, setting.options(), advice);
    Optional<LookupPlanner> index =
        allows(AccessPath.LOOKUP) ? LookupPlanner.best(cap, setting) : Optional.empty();
    Supplier<Outcome<PlannedStep>> lookup =
        () -> index.orElseThrow().plan().map(plan -> new PlannedStep(step, plan, List.of()));
    if (index.filter(LookupPlanner::certain).isPresent()) {
      return lookup.get();
    }
    List<Expr> where = step.block().where();
    if (index.isPresent() && setting.allowance().risks()) {
      Outcome<PlannedStep> sure =
          new StepPaths(setting.with(new Allowance(setting.allowance().terms(), false)), advice)
              .scan(cap, where);
      return sure.obstacle().isEmpty() ? sure : lookup.get();
    }
    Outcome<PlannedStep> whole = scan(cap, where);
    if (whole.obstacle().isEmpty() || !setting.allowance().risks() || step.paged()) {
      return whole;
    }
    // A condition that can fail would do so on rows which the client's conditions rule out.
    List<Expr> masked =
        where.stream()
            .filter(
                condition ->
                    RowFailure.within(condition).isEmpty() && masks(step.block(), condition))
            .toList();
    return masked.size() == where.size()
            || whole.obstacle().get() instanceof Obstacle.TooDeep
            || !narrows(masked)
        ? whole
        : scan(cap, masked);
  }

  /** Most rows have a value, so IS NOT NULL does not count. */
  private static boolean narrows(List<Expr> conditions) {
    return conditions.stream()
        .filter(
            condition ->
                !(condition.is(Builtin.NOT) && condition.args().get(0).is(Builtin.IS_NULL)))
        .anyMatch(condition -> !condition.sources().isEmpty());
  }

  private Outcome<PlannedStep> scan(RowCap cap, List<Expr> masked) {
    Step step = cap.step();
    Step.Rows rows = cap.wanted();
    // Without a condition, a source that no scan can aggregate would only be downloaded.
    if (!allows(AccessPath.SCAN)
        || rows.span() != Step.Rows.Span.FROM_START
        || !(rows.answer() || rows.limited() || narrows(masked))) {
      return unserved(step);
    }
    Outcome<StepPlan> sorted = new RowPlanner(cap, masked, setting).plan(rows);
    // All rows come anyway, so the client can sort them where the table lacks the depth to.
    return checked(
        step,
        step.block().withWhere(masked),
        step.paged() && !rows.limited() && sorted.obstacle().isPresent()
            ? new RowPlanner(cap, masked, setting)
                .plan(rows.inPages(new SortOrder(List.of(), 0, Step.Rows.ALL), rows.page()))
            : sorted);
  }

  private boolean masks(Block block, Expr condition) {
    Sources sources = setting.sources(block);
    Expr onPlanes = sources.onPlanes(block.withWhere(List.of(condition))).where().get(0);
    sources.conditions(sources.numbers().get(0)).mask(new SignedCondition(onPlanes, true));
    return !sources.obstacles.any();
  }

  private Outcome<PlannedStep> checked(Step step, Block scanned, Outcome<StepPlan> outcome) {
    return outcome.then(
        plan ->
            new FailurePlanner(scanned, setting)
                .plan()
                .map(checks -> new PlannedStep(step, plan, checks)));
  }

  private boolean allows(AccessPath path) {
    return setting.options().server().contains(path);
  }

  private static Outcome<PlannedStep> unserved(Step step) {
    Block.Stored source = (Block.Stored) step.block().from().parts().findFirst().orElseThrow();
    return Outcome.blocked(
        new Obstacle.Unfit(
            source.id(),
            new TacitException(
                ErrorCode.UNSUPPORTED,
                "The client would need all rows of "
                    + source.table().name()
                    + ". Narrow the query.")));
  }
}
