package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.owner.CodeRange;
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
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the rounds on each table of a step that aggregates. */
record AggregateRounds(Step step, ScanRequests exchanges, Owner owner, DeferredFailure deferred) {

  GroupCombiner combined(AggregateScan aggregate) {
    return new GroupCombiner(
        aggregate, owner, aggregate.sides().stream().map(side -> run(aggregate, side)).toList());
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
    return descend(side, count -> highest ? count - 1 : 0);
  }

  private boolean rises(Expr value, Expr.ColumnRef column) {
    CodeRange codes = CodeRange.defined(owner, column, value);
    return Values.NULLS_LAST.compare(
            owner.at(column, codes.low()).tolerate(value),
            owner.at(column, codes.high().subtract(BigInteger.ONE)).tolerate(value))
        <= 0;
  }

  private GroupSums descend(AggregateScan.Side side, LongUnaryOperator placeAmong) {
    Descent descent =
        exchanges.descend(step, side.rounds(), side.groups(), placeAmong, owner, deferred);
    return new GroupSums(descent.matches(), 1, descent.codes());
  }

  /** The aggregate has one table, and its groups are those of the step. */
  Supplier<List<List<@Nullable Object>>> percentiles(AggregateScan aggregate, Evaluator constants) {
    AggregateScan.Side side = aggregate.sides().get(0);
    List<OrderStatistic> statistics =
        step.parts().stream().map(part -> new OrderStatistic(part.aggregate(), constants)).toList();
    List<List<GroupSums>> found =
        IntStream.range(0, statistics.size())
            .mapToObj(
                i ->
                    IntStream.range(0, OrderStatistic.places(step.parts().get(i).kind()))
                        .mapToObj(
                            which -> descend(side, count -> statistics.get(i).place(which, count)))
                        .toList())
            .toList();
    return () -> {
      long[] counts = Arrays.stream(found.get(0).get(0).sums).filter(count -> count != 0).toArray();
      int keys = aggregate.keys().size();
      List<List<@Nullable Object>> rows = new ArrayList<>();
      for (int i = 0; i < statistics.size(); i++) {
        List<List<List<@Nullable Object>>> places =
            found.get(i).stream()
                .map(at -> new GroupCombiner(aggregate, owner, List.of(at)).rows())
                .toList();
        for (int group = 0; group < counts.length; group++) {
          int own = group;
          if (i == 0) {
            rows.add(new ArrayList<>(places.get(0).get(group).subList(0, keys)));
          }
          rows.get(group)
              .add(
                  statistics
                      .get(i)
                      .value(
                          places.stream()
                              .map(place -> Objects.requireNonNull(place.get(own).get(keys)))
                              .toList(),
                          counts[group]));
        }
      }
      return rows;
    };
  }
}
