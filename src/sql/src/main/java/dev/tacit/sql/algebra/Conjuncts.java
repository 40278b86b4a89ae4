package dev.tacit.sql.algebra;

import java.util.List;
import java.util.stream.Stream;

/** Cuts a condition into parts that must all hold. */
public final class Conjuncts {
  private Conjuncts() {}

  public static List<Expr> of(Expr condition) {
    return condition.is(Builtin.AND)
        ? condition.args().stream().flatMap(arg -> of(arg).stream()).toList()
        : List.of(condition);
  }

  /** As {@link #of}, and takes out of an OR what each of its branches has. */
  public static Stream<Expr> factors(Expr condition) {
    return of(condition).stream()
        .flatMap(part -> part.is(Builtin.OR) ? ofDisjunction(part) : Stream.of(part));
  }

  private static Stream<Expr> ofDisjunction(Expr disjunction) {
    List<List<Expr>> branches =
        branches(disjunction).map(branch -> factors(branch).toList()).toList();
    List<Expr> common =
        branches.get(0).stream()
            .filter(part -> branches.stream().allMatch(branch -> branch.contains(part)))
            .toList();
    if (common.isEmpty()) {
      return Stream.of(disjunction);
    }
    List<List<Expr>> rests =
        branches.stream()
            .map(branch -> branch.stream().filter(part -> !common.contains(part)).toList())
            .toList();
    return rests.stream().anyMatch(List::isEmpty)
        ? common.stream()
        : Stream.concat(
            common.stream(),
            Stream.of(Typing.call(Builtin.OR, rests.stream().map(Conjuncts::all).toList())));
  }

  /** Of an OR, however it is nested. */
  public static Stream<Expr> branches(Expr condition) {
    return condition.is(Builtin.OR)
        ? condition.args().stream().flatMap(Conjuncts::branches)
        : Stream.of(condition);
  }

  public static Expr all(List<Expr> parts) {
    return parts.size() == 1 ? parts.get(0) : Typing.call(Builtin.AND, parts);
  }
}
