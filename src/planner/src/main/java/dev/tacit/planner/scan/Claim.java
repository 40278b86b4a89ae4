package dev.tacit.planner.scan;

import dev.tacit.planner.algebra.Builtin;
import dev.tacit.planner.algebra.Expr;
import java.util.Objects;
import java.util.stream.Stream;

/** That a condition is true, or that it is false. An unknown one is neither. */
record Claim(Expr condition, boolean wanted) {
  /**
   * The claims that must all hold for this one to, or if not {@code conjunction}, any one of them.
   */
  Stream<Claim> parts(boolean conjunction) {
    if (condition.is(Builtin.NOT)) {
      return new Claim(condition.args().get(0), !wanted).parts(conjunction);
    }
    return condition.is(conjunction == wanted ? Builtin.AND : Builtin.OR)
        ? condition.args().stream().flatMap(arg -> new Claim(arg, wanted).parts(conjunction))
        : Stream.of(this);
  }

  boolean connective() {
    return condition.is(Builtin.AND) || condition.is(Builtin.OR);
  }

  /** The claims that remain once every AND, OR and NOT is taken apart. */
  Stream<Claim> atoms() {
    return parts(true)
        .flatMap(part -> part.parts(false))
        .flatMap(part -> part.connective() ? part.atoms() : Stream.of(part));
  }

  boolean holds(Owner owner) {
    return Objects.equals(owner.evaluate(condition), wanted);
  }
}
