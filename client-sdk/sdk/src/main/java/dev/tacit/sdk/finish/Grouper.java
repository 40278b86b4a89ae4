package dev.tacit.sdk.finish;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.OrderStatistic;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Aggregates the rows of a local block. */
final class Grouper {
  private final List<Expr> keys;
  private final List<Expr.Aggregation> aggregates;
  private final Evaluator evaluator;
  private final Evaluator constants;
  private final Map<List<?>, Group> groups = new HashMap<>();

  /** For each aggregate, its arguments that are not NULL, or only their total. */
  private record Group(List<@Nullable Object> keys, List<List<Object>> values) {}

  Grouper(Block block, Evaluator evaluator, Evaluator constants) {
    this.keys = requireNonNull(block.groupBy());
    this.aggregates = block.aggregates();
    this.evaluator = evaluator;
    this.constants = constants;
    if (keys.isEmpty()) {
      group();
    }
  }

  /** An object that equals that of another value just when SQL finds the values equal. */
  static @Nullable Object identity(@Nullable Object value) {
    return value == null || value instanceof String
        ? value
        : Values.ordinal(value).stripTrailingZeros();
  }

  static List<?> identity(List<@Nullable Object> values) {
    List<@Nullable Object> identities = new ArrayList<>(values.size());
    values.forEach(value -> identities.add(identity(value)));
    return identities;
  }

  /** Takes the evaluator's current row. */
  void add() {
    Group group = group();
    for (int i = 0; i < aggregates.size(); i++) {
      Expr.Aggregation aggregate = aggregates.get(i);
      Object value =
          aggregate.args().isEmpty()
              ? BigDecimal.ONE
              : evaluator.evaluate(aggregate.args().get(0), List.of());
      List<Object> values = group.values.get(i);
      if (value != null && totals(aggregate)) {
        BigDecimal added =
            aggregate.kind() == AggregateKind.COUNT ? BigDecimal.ONE : (BigDecimal) value;
        values.add(values.isEmpty() ? added : added.add((BigDecimal) values.remove(0)));
      } else if (value != null) {
        values.add(value);
      }
    }
  }

  private static boolean totals(Expr.Aggregation aggregate) {
    return aggregate.kind().additive() && !aggregate.distinct();
  }

  private Group group() {
    List<@Nullable Object> values = evaluator.evaluateAll(keys, List.of());
    return groups.computeIfAbsent(
        identity(values),
        key ->
            new Group(
                values,
                aggregates.stream().<List<Object>>map(aggregate -> new ArrayList<>()).toList()));
  }

  /** In the order of their keys. */
  List<List<@Nullable Object>> rows() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Group group :
        groups.values().stream().sorted((a, b) -> Values.compareRows(a.keys, b.keys)).toList()) {
      List<@Nullable Object> row = new ArrayList<>(group.keys);
      for (int i = 0; i < aggregates.size(); i++) {
        row.add(reduce(aggregates.get(i), group.values.get(i)));
      }
      rows.add(row);
    }
    return rows;
  }

  private @Nullable Object reduce(Expr.Aggregation aggregate, List<Object> given) {
    if (aggregate.kind().ordered()) {
      return OrderedAggregates.reduce(aggregate, given);
    }
    Set<@Nullable Object> seen = new HashSet<>();
    List<Object> values =
        aggregate.distinct()
            ? given.stream().filter(value -> seen.add(identity(value))).toList()
            : given;
    if (aggregate.kind() == AggregateKind.COUNT) {
      return totals(aggregate) && !values.isEmpty()
          ? values.get(0)
          : BigDecimal.valueOf(values.size());
    }
    if (aggregate.kind() == AggregateKind.SUM) {
      return values.stream().map(BigDecimal.class::cast).reduce(BigDecimal::add).orElse(null);
    }
    OrderStatistic statistic = new OrderStatistic(aggregate, constants);
    List<Object> sorted = values.stream().sorted(Values::compare).toList();
    return sorted.isEmpty()
        ? null
        : statistic.value(
            IntStream.range(0, OrderStatistic.places(aggregate.kind()))
                .mapToObj(i -> sorted.get((int) statistic.place(i, sorted.size())))
                .toList(),
            sorted.size());
  }
}
