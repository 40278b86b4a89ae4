package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.owner.CodeRange;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.descent.Descent;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.OrderStatistic;
import dev.tacit.sql.split.Step;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the rounds on each table of a step that aggregates. */
record AggregateRounds(Step step, ScanRequests exchanges, Owner owner, DeferredFailure deferred) {

  GroupCombiner combined(AggregateScan aggregate) {
    return new GroupCombiner(
        aggregate,
        owner,
        aggregate.sides().stream().map(side -> run(aggregate, side)).toList(),
        side -> added(aggregate, side));
  }

  /** The rows of a table's log that pass its conditions. */
  private List<Owner> added(AggregateScan aggregate, AggregateScan.Side side) {
    AddedRows rows = new AddedRows(exchanges.table(step, side.source()), owner);
    List<Expr.ColumnRef> columns =
        aggregate.computed().stream()
            .flatMap(value -> Expressions.columns(value).stream())
            .filter(column -> column.source() == side.source())
            .distinct()
            .toList();
    return rows.passing(side.where()).stream().map(rows.on(columns)).toList();
  }

  /**
   * Gives the pacer the time of the logs' rows, for a result that is needed before the next
   * request.
   */
  void allowForLogs(AggregateScan aggregate) {
    aggregate
        .sides()
        .forEach(
            side ->
                new AddedRows(exchanges.table(step, side.source()), owner)
                    .allow(exchanges.activity().pacer, side.where(), aggregate.computed()));
  }

  private GroupSums run(AggregateScan aggregate, AggregateScan.Side side) {
    Expr.ColumnRef column = side.descended();
    if (column == null) {
      AggregateScan.Pass pass = side.rounds().get(0);
      return new GroupSums(
          exchanges.sums(step, pass, side.groups(), owner, deferred), pass.width(), List.of());
    }
    boolean highest =
        (step.parts().get(0).kind() == AggregateKind.MAX)
            == deferred.attempt(
                () -> rises(Objects.requireNonNull(aggregate.extreme()), column), true);
    Descent descent =
        exchanges.descend(
            step,
            side.rounds(),
            side.groups(),
            count -> highest ? count - 1 : 0,
            owner,
            deferred,
            ScanRequests.Amendment.NONE);
    return new GroupSums(descent.matches(), 1, descent.codes());
  }

  private boolean rises(Expr value, Expr.ColumnRef column) {
    CodeRange codes = CodeRange.defined(owner, column, value);
    return Values.NULLS_LAST.compare(
            owner.at(column, codes.low()).tolerate(value),
            owner.at(column, codes.high().subtract(BigInteger.ONE)).tolerate(value))
        <= 0;
  }

  /** The aggregate has one table, and its groups are those of the step. */
  Supplier<List<List<@Nullable Object>>> percentiles(AggregateScan aggregate, Evaluator constants) {
    AggregateScan.Side side = aggregate.sides().get(0);
    allowForLogs(aggregate);
    Ranks ranks = new Ranks(aggregate, owner, deferred);
    deferred.attempt(() -> ranks.add(added(aggregate, side)), false);
    List<Ranks.Statistic> statistics = new ArrayList<>();
    for (Step.Part part : step.parts()) {
      OrderStatistic statistic = new OrderStatistic(part.aggregate(), constants);
      List<Ranks.Search> searches = new ArrayList<>();
      for (int i = 0; i < OrderStatistic.places(part.kind()); i++) {
        int which = i;
        searches.add(
            ranks.search(
                amend ->
                    exchanges.descend(
                        step,
                        side.rounds(),
                        side.groups(),
                        count -> statistic.place(which, count),
                        owner,
                        deferred,
                        (pass, prefixes, counts) -> {
                          exchanges
                              .activity()
                              .pacer
                              .allow(
                                  exchanges.table(step, side.source()).logSize().added(),
                                  Ranks.NANOS_PER_ADDED_ROW);
                          amend.apply(pass, prefixes, counts);
                        })));
      }
      statistics.add(new Ranks.Statistic(statistic, searches));
    }
    return () -> ranks.rows(statistics);
  }
}
