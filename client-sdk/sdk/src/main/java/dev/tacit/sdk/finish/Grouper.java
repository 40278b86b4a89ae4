package dev.tacit.sdk.finish;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.table.Identity;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Expr;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Aggregates the rows of a local block. */
final class Grouper {
  private final List<Expr> keys;
  private final List<Expr.Aggregation> aggregates;
  private final Finisher finisher;
  private final Map<@Nullable Object, Group> groups = new HashMap<>();

  /** The only group, if there are no keys. */
  private final @Nullable Group total;

  private record Group(List<@Nullable Object> keys, List<Accumulator> parts) {}

  Grouper(Block block, Finisher finisher) {
    this.keys = requireNonNull(block.groupBy());
    this.aggregates = block.aggregates();
    this.finisher = finisher;
    this.total = keys.isEmpty() ? group() : null;
  }

  /** Takes the current rows. */
  void add() {
    Group group = total == null ? group() : total;
    for (int i = 0; i < aggregates.size(); i++) {
      List<Expr> args = aggregates.get(i).args();
      Object value = args.isEmpty() ? BigDecimal.ONE : finisher.value(args.get(0));
      if (value != null) {
        group.parts.get(i).add(value);
      }
    }
  }

  private Group group() {
    List<@Nullable Object> values = finisher.evaluator.evaluateAll(keys, List.of());
    Object identity = values.size() == 1 ? Identity.of(values.get(0)) : Identity.ofAll(values);
    Group group = groups.get(identity);
    if (group == null) {
      group = new Group(values, new ArrayList<>(aggregates.size()));
      for (Expr.Aggregation aggregate : aggregates) {
        group.parts.add(new Accumulator(aggregate));
      }
      groups.put(identity, group);
      Budget.hold(groups.size());
    }
    return group;
  }

  /** In the order of their keys. */
  List<List<@Nullable Object>> rows() {
    List<Group> sorted = new ArrayList<>(groups.values());
    sorted.sort((a, b) -> Values.compareRows(a.keys, b.keys));
    List<List<@Nullable Object>> rows = new ArrayList<>(sorted.size());
    for (Group group : sorted) {
      List<@Nullable Object> row = new ArrayList<>(keys.size() + aggregates.size());
      row.addAll(group.keys);
      for (Accumulator part : group.parts) {
        row.add(part.result(finisher.constants));
      }
      rows.add(row);
    }
    return rows;
  }
}
