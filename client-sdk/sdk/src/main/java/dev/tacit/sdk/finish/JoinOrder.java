package dev.tacit.sdk.finish;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimap;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Orders the sources of a local block, so that each is looked up by equality where it can be. */
final class JoinOrder {
  /**
   * One source.
   *
   * @param correlated whether its rows depend on those of an enclosing block
   * @param conditions those that can be decided once it has a row
   * @param keys its own values that must equal the {@code probes}, which are known by then
   */
  record Stop(
      Block.Leaf source,
      boolean correlated,
      List<Expr> conditions,
      List<Expr> keys,
      List<Expr> probes) {}

  private JoinOrder() {}

  static List<Stop> of(Block block) {
    List<Block.Leaf> waiting = new ArrayList<>(block.from().parts().toList());
    List<Expr> undecided = new ArrayList<>(block.where());
    List<Stop> order = new ArrayList<>();
    Multimap<Integer, Integer> reads = HashMultimap.create();
    waiting.forEach(source -> reads.putAll(source.id(), source.alone().outerSources()));
    while (!waiting.isEmpty()) {
      List<Stop> options =
          waiting.stream()
              .filter(
                  source ->
                      waiting.stream()
                          .noneMatch(other -> reads.containsEntry(source.id(), other.id())))
              .map(source -> stop(source, reads.containsKey(source.id()), waiting, undecided))
              .toList();
      // A correlated source has no index, so it is read as few times as can be.
      Stop next =
          Stream.concat(
                  options.stream().filter(stop -> stop.correlated && order.isEmpty()),
                  options.stream().filter(stop -> !stop.keys.isEmpty()))
              .findFirst()
              .orElse(options.get(0));
      waiting.remove(next.source);
      undecided.removeAll(next.conditions);
      order.add(next);
    }
    return order;
  }

  private static Stop stop(
      Block.Leaf source, boolean correlated, List<Block.Leaf> waiting, List<Expr> undecided) {
    List<Integer> later =
        waiting.stream().map(Block.Leaf::id).filter(id -> id != source.id()).toList();
    List<Expr> conditions =
        undecided.stream()
            .filter(condition -> Collections.disjoint(condition.sources(), later))
            .toList();
    List<Expr> keys = new ArrayList<>();
    List<Expr> probes = new ArrayList<>();
    for (Expr condition : conditions) {
      for (int side = 0; condition.is(Builtin.EQUAL) && side < 2; side++) {
        Expr own = condition.args().get(side);
        Expr other = condition.args().get(1 - side);
        if (own.sources().equals(Set.of(source.id()))
            && !other.sources().isEmpty()
            && !other.sources().contains(source.id())) {
          keys.add(own);
          probes.add(other);
        }
      }
    }
    return new Stop(source, correlated, conditions, keys, probes);
  }
}
