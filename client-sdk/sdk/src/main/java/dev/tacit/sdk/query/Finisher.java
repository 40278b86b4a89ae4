package dev.tacit.sdk.query;

import dev.tacit.planner.algebra.AggregateKind;
import dev.tacit.planner.algebra.Evaluator;
import dev.tacit.planner.algebra.Secret;
import dev.tacit.planner.split.Query;
import dev.tacit.planner.split.Step;
import dev.tacit.planner.sql.Stage;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the steps' parts into the answer: division, HAVING, ORDER BY and LIMIT. */
final class Finisher {
  private final Query query;
  private final Evaluator evaluator;
  private final int parts;

  Finisher(Query query, List<Secret> secrets) {
    this.query = query;
    this.evaluator = new Evaluator(secrets);
    this.parts = query.steps().stream().mapToInt(step -> step.parts().size()).sum();
  }

  List<List<@Nullable Object>> finish(List<StepRows> runs) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    groups(runs)
        .forEach(
            (keys, values) -> {
              List<@Nullable Object> row = new ArrayList<>(keys);
              row.addAll(evaluator.evaluateAll(query.aggregates(), values));
              rows.add(row);
            });
    Stream<List<@Nullable Object>> result = rows.stream();
    for (Stage stage : query.stages()) {
      result = apply(stage, result);
    }
    return result.toList();
  }

  /** The service's groups can be finer than the query's, so parts of one key are merged. */
  private Map<List<@Nullable Object>, List<@Nullable Object>> groups(List<StepRows> runs) {
    Map<List<@Nullable Object>, List<@Nullable Object>> groups = new TreeMap<>(Values::compareRows);
    if (query.keys().isEmpty()) {
      groups.put(List.of(), noParts());
    }
    for (StepRows run : runs) {
      for (StepRows.Group row : run.groups()) {
        List<@Nullable Object> values =
            groups.computeIfAbsent(
                evaluator.evaluateAll(query.keys(), row.keys()), key -> noParts());
        for (int i = 0; i < row.parts().size(); i++) {
          Step.Part part = run.step().parts().get(i);
          values.set(
              part.index(), merge(part.kind(), values.get(part.index()), row.parts().get(i)));
        }
      }
    }
    return groups;
  }

  private List<@Nullable Object> noParts() {
    return new ArrayList<>(Collections.nCopies(parts, null));
  }

  private static Object merge(AggregateKind kind, @Nullable Object old, Object added) {
    if (old == null) {
      return added;
    }
    if (!kind.extreme()) {
      return ((BigDecimal) old).add((BigDecimal) added);
    }
    return (Values.compare(added, old) > 0) == (kind == AggregateKind.MAX) ? added : old;
  }

  private Stream<List<@Nullable Object>> apply(Stage stage, Stream<List<@Nullable Object>> rows) {
    if (stage instanceof Stage.Keep keep) {
      return rows.filter(row -> evaluator.holds(keep.condition(), row));
    } else if (stage instanceof Stage.Compute compute) {
      return rows.map(row -> evaluator.evaluateAll(compute.expressions(), row));
    } else if (stage instanceof Stage.Order order) {
      return order.keys().stream()
          .map(Finisher::comparator)
          .reduce(Comparator::thenComparing)
          .map(rows::sorted)
          .orElse(rows)
          .skip(order.offset())
          .limit(order.limit() == null ? Long.MAX_VALUE : order.limit());
    }
    Set<List<@Nullable Object>> seen = new TreeSet<>(Values::compareRows);
    return rows.filter(seen::add);
  }

  private static Comparator<List<@Nullable Object>> comparator(Stage.Order.Key key) {
    Comparator<Object> ascending = Values::compare;
    Comparator<Object> directed = key.descending() ? ascending.reversed() : ascending;
    Comparator<@Nullable Object> values =
        key.nullsFirst() ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed);
    return (a, b) -> values.compare(a.get(key.field()), b.get(key.field()));
  }
}
