package dev.tacit.planner.scan;

import dev.tacit.planner.algebra.Expr;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The rows of one table that pass its own conditions. */
final class Filtered {
  private final Graph graph;
  private final Conditions conditions;
  private final Contraction contraction;
  private final Set<DepthRule> rules;
  private final List<Claim> claims;
  private final List<Wire> masks;

  Filtered(Sources sources, int source, List<Expr> where, Setting setting) {
    StoredColumns stored = sources.stored(source);
    this.graph = stored.graph;
    this.conditions = sources.conditions(source);
    this.rules = setting.rules();
    this.contraction = new Contraction(stored, setting.ring(stored.table), rules);
    this.claims =
        where.stream()
            .filter(condition -> sources.of(condition) == source)
            .flatMap(condition -> new Claim(condition, true).parts(true))
            .toList();
    this.masks = conditions.factors(claims);
  }

  /** As {@link Contraction#scans}, over these rows and under more masks. */
  List<Scan> scans(List<Wire> more, List<List<Cell>> axes, int fold) {
    try {
      return under(masks, more, axes, fold);
    } catch (Contraction.TooDeep whole) {
      Optional<Claim> deepest =
          claims.stream()
              .filter(Claim::connective)
              .max(Comparator.comparingInt(claim -> conditions.mask(claim).depth));
      if (deepest.isEmpty() || !rules.contains(DepthRule.LATE_INJECTION)) {
        throw whole;
      }
      // The rows of an OR are all rows less those that miss every branch, and the misses are
      // factors.
      List<Wire> others =
          conditions.factors(
              claims.stream().filter(claim -> !claim.equals(deepest.get())).toList());
      List<Scan> missed = under(concat(others, conditions.misses(deepest.get())), more, axes, fold);
      return concat(
          under(others, more, axes, fold), missed.stream().map(Scan::subtracted).toList());
    }
  }

  private List<Scan> under(List<Wire> own, List<Wire> more, List<List<Cell>> axes, int fold) {
    List<Wire> filter =
        rules.contains(DepthRule.INDEPENDENT_EVALUATION)
            ? own
            : own.stream().reduce(graph::times).stream().toList();
    if (rules.contains(DepthRule.MASK_ISOLATION) || axes.size() < 2) {
      return contraction.scans(concat(filter, more), axes, fold);
    }
    Wire mask = graph.product(filter);
    List<List<Cell>> masked = new ArrayList<>(axes);
    for (int i = 0; i < axes.size() - 1; i++) {
      masked.set(
          i,
          axes.get(i).stream()
              .map(
                  cell ->
                      new Cell(
                          List.of(graph.times(mask, graph.product(cell.factors()))), cell.bound()))
              .toList());
    }
    return contraction.scans(more, masked, fold);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
