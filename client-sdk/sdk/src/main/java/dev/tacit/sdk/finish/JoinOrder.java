package dev.tacit.sdk.finish;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimap;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Conjuncts;
import dev.tacit.sql.algebra.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Orders the sources of a local block. The largest passes through once. The others are filtered and
 * held, and follow by equality, first those that leave the fewest rows.
 */
final class JoinOrder {
  private final Block block;
  private final Finisher finisher;
  private final List<Block.Leaf> sources;
  private final List<Condition> conditions = new ArrayList<>();

  /** The sources of other blocks that each one reads. */
  private final Multimap<Integer, Integer> reads = HashMultimap.create();

  private final Map<Integer, HeldRows> held = new HashMap<>();

  /**
   * One source.
   *
   * @param held null if its rows are computed for each visit
   * @param index finds the rows whose keys equal the {@code probes}, which are known by then
   * @param conditions those that are decided once it has a row
   */
  record Stop(
      Block.Leaf source,
      @Nullable HeldRows held,
      HeldRows.@Nullable Index index,
      List<Expr> probes,
      List<Expr> conditions) {
    Stop(Block.Leaf source, @Nullable HeldRows held) {
      this(source, held, null, List.of(), new ArrayList<>());
    }

    /** Lower comes first: a lookup, a lateral source, a product, and a failure. */
    private int rank() {
      if (held == null) {
        return 1;
      }
      return held.failure != null ? 3 : index != null || held.rows.size() <= 1 ? 0 : 2;
    }

    private double fanOut() {
      return index != null ? index.fanOut() : held == null ? 0 : held.rows.size();
    }
  }

  /** A costly one runs a subquery anew for each row. */
  private record Condition(Expr test, Set<Integer> sources, boolean costly) {
    boolean filters(Block.Leaf source) {
      return !costly && sources.equals(Set.of(source.id()));
    }
  }

  /** A source's own values that must equal the probes. */
  private record Lookup(int source, List<Expr> keys, List<Expr> probes) {}

  JoinOrder(Block block, Finisher finisher) {
    this.block = block;
    this.finisher = finisher;
    this.sources = block.from().parts().toList();
    sources.forEach(source -> reads.putAll(source.id(), source.alone().outerSources()));
    block.where().stream()
        .flatMap(Conjuncts::factors)
        .forEach(test -> conditions.add(new Condition(test, test.sources(), costly(test))));
  }

  private static boolean costly(Expr test) {
    return (test instanceof Expr.Subquery subquery && !subquery.block().outerSources().isEmpty())
        || test.args().stream().anyMatch(JoinOrder::costly);
  }

  /** It sets the current rows of the block's sources. Unless it {@code streams}, it holds all. */
  List<Stop> stops(boolean streams) {
    List<Block.Leaf> waiting = new ArrayList<>(sources);
    List<Stop> order = new ArrayList<>();
    // A correlated source has no index, so it is read as few times as can be.
    Block.Leaf first =
        ready(waiting).filter(source -> reads.containsKey(source.id())).findFirst().orElse(null);
    if (first == null && ready(waiting).allMatch(one -> lookup(one, waiting).keys.isEmpty())) {
      first = streams ? largest(ready(waiting).toList()) : null;
      Stop empty = emptyBefore(first);
      if (empty != null) {
        return List.of(empty);
      }
    }
    if (first != null) {
      order.add(new Stop(first, null));
      waiting.remove(first);
    }
    Map<Lookup, HeldRows.Index> indexes = new HashMap<>();
    while (!waiting.isEmpty()) {
      Stop next =
          ready(waiting)
              .map(source -> stop(source, waiting, indexes))
              .min(Comparator.comparingInt(Stop::rank).thenComparingDouble(Stop::fanOut))
              .orElseThrow();
      waiting.remove(next.source);
      order.add(next);
    }
    conditions.stream()
        .sorted(Comparator.comparing(Condition::costly))
        .forEach(condition -> place(condition, order));
    return order;
  }

  /** Null if none is worth streaming. */
  private Block.@Nullable Leaf largest(List<Block.Leaf> options) {
    if (options.size() == 1) {
      return options.get(0);
    }
    Block.Leaf largest = Collections.max(options, Comparator.comparing(finisher.sources::size));
    return finisher.sources.size(largest) > 1 ? largest : null;
  }

  /**
   * Sources that are written first guard the rest: an empty one keeps their failures back, and a
   * check of one row fails the block even if they have no rows.
   */
  private @Nullable Stop emptyBefore(Block.@Nullable Leaf streamed) {
    boolean reached = true;
    for (Block.Leaf source : sources) {
      if ((streamed != null && source.id() == streamed.id()) || reads.containsKey(source.id())) {
        break;
      }
      HeldRows rows = held(source);
      if (rows.failure == null ? rows.rows.isEmpty() : reached) {
        return new Stop(source, rows);
      }
      reached &= rows.rows.size() == 1;
    }
    return null;
  }

  /** Those that read none of the others. */
  private Stream<Block.Leaf> ready(List<Block.Leaf> waiting) {
    return waiting.stream()
        .filter(
            source ->
                waiting.stream().noneMatch(other -> reads.containsEntry(source.id(), other.id())));
  }

  private Stop stop(
      Block.Leaf source, List<Block.Leaf> waiting, Map<Lookup, HeldRows.Index> indexes) {
    if (reads.containsKey(source.id())) {
      return new Stop(source, null);
    }
    HeldRows rows = held(source);
    Lookup lookup = lookup(source, waiting);
    return lookup.keys.isEmpty()
        ? new Stop(source, rows)
        : new Stop(
            source,
            rows,
            indexes.computeIfAbsent(lookup, absent -> rows.new Index(lookup.keys)),
            lookup.probes,
            new ArrayList<>());
  }

  private Lookup lookup(Block.Leaf source, List<Block.Leaf> waiting) {
    Lookup lookup = new Lookup(source.id(), new ArrayList<>(), new ArrayList<>());
    Set<Integer> unknown = waiting.stream().map(Block.Leaf::id).collect(Collectors.toSet());
    for (boolean costly : List.of(false, true)) {
      for (Condition condition : conditions) {
        Expr test = condition.test;
        for (int side = 0;
            condition.costly == costly && test.is(Builtin.EQUAL) && side < 2;
            side++) {
          Expr own = test.args().get(side);
          Expr other = test.args().get(1 - side);
          if (own.sources().equals(Set.of(source.id()))
              && !other.sources().isEmpty()
              && Collections.disjoint(other.sources(), unknown)) {
            lookup.keys.add(own);
            lookup.probes.add(other);
          }
        }
      }
      if (!lookup.keys.isEmpty()) {
        break;
      }
    }
    return lookup;
  }

  private HeldRows held(Block.Leaf source) {
    HeldRows rows = held.get(source.id());
    if (rows == null) {
      Map<Boolean, List<Expr>> own =
          conditions.stream()
              .collect(
                  Collectors.partitioningBy(
                      condition -> condition.filters(source),
                      Collectors.mapping(Condition::test, Collectors.toList())));
      int[] needed =
          block
              .withWhere(requireNonNull(own.get(false)))
              .walk()
              .filter(
                  part -> part instanceof Expr.ColumnRef column && column.source() == source.id())
              .mapToInt(column -> ((Expr.ColumnRef) column).index())
              .distinct()
              .sorted()
              .toArray();
      rows = new HeldRows(source, requireNonNull(own.get(true)), needed, finisher);
      held.put(source.id(), rows);
    }
    return rows;
  }

  /** At the first stop that can decide it. A costly one also waits for the lookups that follow. */
  private static void place(Condition condition, List<Stop> order) {
    int at = order.size() - 1;
    while (at > 0 && !condition.sources.contains(order.get(at).source.id())) {
      at--;
    }
    while (condition.costly && at + 1 < order.size() && order.get(at + 1).rank() == 0) {
      at++;
    }
    Stop stop = order.get(at);
    if (stop.held == null || !condition.filters(stop.source)) {
      stop.conditions.add(condition.test);
    }
  }
}
