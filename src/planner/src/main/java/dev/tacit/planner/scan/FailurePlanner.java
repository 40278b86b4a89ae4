package dev.tacit.planner.scan;

import dev.tacit.planner.scan.mask.Choice;
import dev.tacit.planner.scan.outcome.Outcome;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.RowFailure;
import dev.tacit.planner.scan.plan.FailureCheck;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Conjuncts;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Plans a step's {@link FailureCheck}s. Values that the owner computes from the groups or rows that
 * it gets need none, since those fail by themselves.
 */
final class FailurePlanner {
  private final Block block;
  private final ScanContext setting;

  FailurePlanner(Block block, ScanContext setting) {
    this.block = block;
    this.setting = setting;
  }

  Outcome<List<FailureCheck>> plan() {
    Map<RowFailure, List<Expr>> among = new LinkedHashMap<>();
    block.where().stream()
        .flatMap(condition -> masked(condition).stream())
        .forEach(failure -> among.put(failure, otherConditions(failure)));
    if (block.groupBy() != null) {
      block.outputs().stream()
          .filter(output -> isDescended(output) || testsFailure(output))
          .flatMap(output -> RowFailure.within(output).stream())
          .forEach(failure -> among.putIfAbsent(failure, block.where()));
    }
    List<FailureCheck> checks = new ArrayList<>();
    for (Map.Entry<RowFailure, List<Expr>> entry : among.entrySet()) {
      Outcome<FailureCheck> check = check(entry.getKey(), entry.getValue());
      if (check.obstacle().isPresent()) {
        return Outcome.blocked(check.obstacle().get());
      }
      checks.add(check.plan());
    }
    return Outcome.of(checks);
  }

  private Outcome<FailureCheck> check(RowFailure failure, List<Expr> where) {
    if (failure.constant()) {
      return Outcome.of(new FailureCheck(failure, null));
    }
    Block count =
        block
            .withWhere(where)
            .and(failure.conditions())
            .aggregate(List.of(), List.of(Typing.rowCount()));
    return new StepPlanner(count, setting)
        .plan()
        .map(plan -> new FailureCheck(failure, ((StepPlan.Aggregates) plan).branches().get(0)));
  }

  /** The owner applies a condition on several tables to the groups that it gets. */
  private static List<RowFailure> masked(Expr condition) {
    return condition.sources().size() > 1 ? List.of() : RowFailure.within(condition);
  }

  /** A row on which another condition fails too is not ruled out by that one. */
  private List<Expr> otherConditions(RowFailure failure) {
    List<Expr> others = new ArrayList<>();
    for (Expr condition : block.where()) {
      List<RowFailure> own = masked(condition);
      if (!own.contains(failure)) {
        others.add(
            own.stream()
                .filter(other -> !other.constant())
                .map(other -> Conjuncts.all(other.conditions()))
                .reduce(condition, (a, b) -> Typing.call(Builtin.OR, a, b)));
      }
    }
    return others;
  }

  /** A descent computes its value on one row only. */
  private static boolean isDescended(Expr output) {
    return output instanceof Expr.Aggregation aggregate
        && aggregate.kind().extreme()
        && Expressions.columns(output).stream()
            .anyMatch(column -> Expressions.monotone(aggregate.args().get(0), column, 0));
  }

  /** Whether a mask may be made of a part that can fail. */
  private static boolean testsFailure(Expr output) {
    return output
        .walk()
        .flatMap(
            part ->
                part.type().equals(DataType.BOOLEAN) || part.is(Builtin.COALESCE)
                    ? Stream.of(part)
                    : Choice.at(part).filter(choice -> !part.is(Builtin.CASE)).stream()
                        .map(Choice::condition))
        .flatMap(Expr::walk)
        .anyMatch(RowFailure::isPossible);
  }
}
