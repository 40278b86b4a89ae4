package dev.tacit.sql.algebra;

import java.util.List;

/** Cuts a condition into parts that must all hold. */
public final class Conjuncts {
  private Conjuncts() {}

  public static List<Expr> of(Expr condition) {
    return condition.is(Builtin.AND)
        ? condition.args().stream().flatMap(arg -> of(arg).stream()).toList()
        : List.of(condition);
  }

  public static Expr all(List<Expr> parts) {
    return parts.size() == 1 ? parts.get(0) : Typing.call(Builtin.AND, parts);
  }
}
