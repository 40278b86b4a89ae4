package dev.tacit.planner.algebra;

import java.util.List;
import java.util.stream.Stream;

/** Cuts a condition into parts that must all hold. */
public final class Conjuncts {
  private Conjuncts() {}

  /** What every branch of an OR has comes out of it, so that a join repeated there is a join. */
  public static List<Expr> of(Expr condition) {
    if (condition.is(Builtin.AND)) {
      return condition.args().stream().flatMap(arg -> of(arg).stream()).toList();
    }
    if (!condition.is(Builtin.OR)) {
      return List.of(condition);
    }
    List<List<Expr>> branches = disjuncts(condition).map(Conjuncts::of).toList();
    List<Expr> common =
        branches.get(0).stream()
            .filter(part -> branches.stream().allMatch(branch -> branch.contains(part)))
            .toList();
    if (common.isEmpty()) {
      return List.of(condition);
    }
    List<List<Expr>> rests =
        branches.stream()
            .map(branch -> branch.stream().filter(part -> !common.contains(part)).toList())
            .toList();
    if (rests.stream().anyMatch(List::isEmpty)) {
      return common;
    }
    Expr rest = Typing.call(Builtin.OR, rests.stream().map(Conjuncts::all).toList());
    return Stream.concat(common.stream(), Stream.of(rest)).toList();
  }

  public static Expr all(List<Expr> parts) {
    return parts.size() == 1 ? parts.get(0) : Typing.call(Builtin.AND, parts);
  }

  private static Stream<Expr> disjuncts(Expr condition) {
    return condition.is(Builtin.OR)
        ? condition.args().stream().flatMap(Conjuncts::disjuncts)
        : Stream.of(condition);
  }
}
