package dev.tacit.planner.cube;

import dev.tacit.protocol.plan.Atom;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The part of a WHERE clause that is applied under encryption, with SQL's NOT pushed into its
 * leaves.
 */
public sealed interface Condition {
  /** A comparison with a secret. */
  record Compare(Atom atom) implements Condition {}

  /** A Boolean dimension is true. */
  record IsTrue(int dimension) implements Condition {}

  /** The part is false or unknown. */
  record Not(Condition part) implements Condition {
    @Override
    public List<Condition> parts() {
      return List.of(part);
    }

    @Override
    public Condition map(UnaryOperator<Condition> replace) {
      return new Not(replace.apply(part));
    }
  }

  /** Every part holds. */
  record And(@Override List<Condition> parts) implements Condition {
    @Override
    public Condition map(UnaryOperator<Condition> replace) {
      return new And(parts.stream().map(replace).toList());
    }
  }

  /** A lower and an upper bound on one dimension both hold. */
  record Between(Atom lower, Atom upper) implements Condition {
    @Override
    public List<Condition> parts() {
      return List.of(new Compare(lower), new Compare(upper));
    }
  }

  /** Some part holds, and never two. */
  record Sum(@Override List<Condition> parts) implements Condition {
    @Override
    public Condition map(UnaryOperator<Condition> replace) {
      return new Sum(parts.stream().map(replace).toList());
    }
  }

  /** Some part holds; if they are {@code disjoint}, never two. */
  record Or(@Override List<Condition> parts, boolean disjoint) implements Condition {
    @Override
    public Condition map(UnaryOperator<Condition> replace) {
      return new Or(parts.stream().map(replace).toList(), disjoint);
    }
  }

  /** Makes the condition of a comparison with a secret, or of an expression that holds none. */
  interface Leaves {
    Condition of(Expr expression, boolean negated);
  }

  /** That of the conjuncts of a template. */
  static And of(List<Expr> conjuncts, Leaves leaves) {
    return (And) connect(true, conjuncts, false, leaves);
  }

  /** The parts of an expression that {@link #of} gives to its {@link Leaves}. */
  static Stream<Expr> leavesOf(Expr expression) {
    return isLeaf(expression)
        ? Stream.of(expression)
        : expression.args().stream().flatMap(Condition::leavesOf);
  }

  private static boolean isLeaf(Expr expression) {
    return expression instanceof Expr.Match || !expression.holdsSecret();
  }

  private static Condition condition(Expr expression, boolean negated, Leaves leaves) {
    if (isLeaf(expression)) {
      return leaves.of(expression, negated);
    }
    if (expression.is(Builtin.IS_TRUE)) {
      Condition holds = condition(expression.args().get(0), false, leaves);
      return negated ? new Not(holds) : holds;
    }
    if (expression.is(Builtin.ONE_OF) && !negated) {
      return new Or(
          expression.args().stream().map(part -> condition(part, false, leaves)).toList(), true);
    }
    return expression.is(Builtin.NOT)
        ? condition(expression.args().get(0), !negated, leaves)
        : connect(expression.is(Builtin.AND) != negated, expression.args(), negated, leaves);
  }

  private static Condition connect(
      boolean conjunction, List<Expr> operands, boolean negated, Leaves leaves) {
    List<Condition> parts = new ArrayList<>();
    for (Expr operand : operands) {
      Condition part = condition(operand, negated, leaves);
      parts.addAll(
          conjunction && part instanceof And and
              ? and.parts()
              : !conjunction && part instanceof Or or && !or.disjoint()
                  ? or.parts()
                  : List.of(part));
    }
    return conjunction ? new And(parts) : new Or(parts, false);
  }

  /** Those that it is made of. */
  default List<Condition> parts() {
    return List.of();
  }

  /** The condition with each of its parts replaced. */
  default Condition map(UnaryOperator<Condition> replace) {
    return this;
  }

  private Stream<Condition> leaves() {
    return this instanceof Compare || this instanceof IsTrue
        ? Stream.of(this)
        : parts().stream().flatMap(Condition::leaves);
  }

  default Stream<Atom> atoms() {
    return leaves().filter(Compare.class::isInstance).map(leaf -> ((Compare) leaf).atom);
  }

  /** Those that it reads. */
  default List<Integer> dimensions() {
    return leaves()
        .map(
            leaf ->
                leaf instanceof IsTrue flag ? flag.dimension : ((Compare) leaf).atom.dimension())
        .distinct()
        .toList();
  }

  default Stream<Atom> atomsOn(int dimension) {
    return atoms().filter(atom -> atom.dimension() == dimension);
  }
}
