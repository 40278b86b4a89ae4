package dev.tacit.planner.scan.owner;

import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import java.util.Objects;
import java.util.stream.Stream;

/** That a condition is true, or that it is false. An unknown one is neither. */
public record SignedCondition(Expr condition, boolean wanted) {
  /**
   * The claims that must all hold for this one to, or if not {@code conjunction}, any one of them.
   */
  public Stream<SignedCondition> parts(boolean conjunction) {
    if (condition.is(Builtin.NOT)) {
      return new SignedCondition(condition.args().get(0), !wanted).parts(conjunction);
    }
    return condition.is(conjunction == wanted ? Builtin.AND : Builtin.OR)
        ? condition.args().stream()
            .flatMap(arg -> new SignedCondition(arg, wanted).parts(conjunction))
        : Stream.of(this);
  }

  public boolean connective() {
    return condition.is(Builtin.AND) || condition.is(Builtin.OR);
  }

  /** The claims that remain once every AND, OR and NOT is taken apart. */
  public Stream<SignedCondition> atoms() {
    return parts(true)
        .flatMap(part -> part.parts(false))
        .flatMap(part -> part.connective() ? part.atoms() : Stream.of(part));
  }

  public boolean holds(Owner owner) {
    return Objects.equals(owner.tolerate(condition), wanted);
  }
}
